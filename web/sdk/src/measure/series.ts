/** Enough for 25 minutes of frames. A longer stream is described by its beginning. */
export const MOST_MOMENTS = 1e5;

/** Adds to a list whose memory is bounded. */
export function keep<T>(list: T[], item: T): void {
  if (list.length < MOST_MOMENTS) list.push(item);
}

/** The time between each moment and the next. */
export const gapsOf = (times: number[]): number[] =>
  times.slice(1).map((time, index) => time - (times[index] as number));

export const sum = (values: number[]): number => values.reduce((a, b) => a + b, 0);

/** Nearest-rank, and NaN of no values, as all that is unknown here is. */
export const quantile = (values: number[], share: number): number =>
  new Float64Array(values).sort()[Math.ceil(values.length * share) - 1] ?? Number.NaN;
