/** Nearest-rank. Of nothing it is NaN, which meets no target. */
export function quantile(values: number[], percent: number): number {
  return (
    values.toSorted((a, b) => a - b)[Math.ceil((values.length * percent) / 100) - 1] ?? Number.NaN
  );
}
