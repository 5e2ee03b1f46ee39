import type { Measures } from "../types";
import { gapsOf, sum } from "./series";

/** Above two refreshes at 60 Hz and one at 30 Hz, with room for the jitter of timestamps. */
export const JANK_MS = 36;
/** Work of this length can cost a frame, at 120 Hz. */
export const BUSY_MS = 8;
/** This many like frames in a row are the display's own rate. */
const STEADY_FRAMES = 6;
const WINDOW_MS = 2000;

export const isLike = (length: number, other: number): boolean =>
  Math.abs(length / other - 1) < 0.2;

export function measureFrames(times: number[]): Measures {
  const lengths = gapsOf(times);
  const elapsed = sum(lengths);
  const mean = (1000 * lengths.length) / elapsed;
  let refresh = 1000 / 60;
  let [janky, missed, windowStart, worst] = [0, 0, 0, mean];

  lengths.forEach((length, index) => {
    if (length > JANK_MS) janky++;
    else if (!isLike(length, refresh)) {
      // Looking ahead forgives the first frames after a change of refresh rate.
      const coming = lengths.slice(index, index + STEADY_FRAMES);
      if (coming.filter((other) => isLike(other, length)).length === STEADY_FRAMES)
        refresh = length;
    }
    missed += Math.round(Math.max(0, length / refresh - 1));

    const windowMs = () => (times[index + 1] as number) - (times[windowStart] as number);
    for (; windowMs() >= WINDOW_MS; windowStart++) {
      worst = Math.min(worst, (1000 * (index + 1 - windowStart)) / windowMs());
    }
  });

  return lengths.length < 2
    ? {}
    : {
        "fps.mean": mean,
        "fps.stddev": Math.sqrt(sum(lengths.map((ms) => ms * (1000 / ms - mean) ** 2)) / elapsed),
        "fps.min": worst,
        "jank.count": janky,
        "jank.ratio": janky / lengths.length,
        "frames.missed": missed,
      };
}
