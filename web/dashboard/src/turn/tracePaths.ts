// SVG paths whose x is milliseconds from the key press, and whose y runs down to `TRACE_HEIGHT`.

import type { Timeline } from "../api/types";

export const TRACE_HEIGHT = 100;

const BASELINE = 84;
const TOP = 8;

/** A flat line with one beat for each bucket that had arrivals, as tall as their number. */
export function arrivalsPath({ start, bucket_ms, arrivals }: Timeline, end: number): string {
  const most = Math.max(...arrivals);
  const beats = arrivals.flatMap((count, index) => {
    if (count === 0) return [];
    const x = (share: number) => start + (index + share) * bucket_ms;
    const height = ((BASELINE - TOP) * count) / most;
    const [peak, dip] = [BASELINE - height, BASELINE + height / 7];
    return `H${x(0.15)}L${x(0.4)},${peak}L${x(0.65)},${dip}L${x(0.8)},${BASELINE}`;
  });
  return `M0,${BASELINE}${beats.join("")}H${end}`;
}

/** A stepped line that breaks where the frame rate is unknown. */
export function frameRatePath({ start, bucket_ms, fps }: Timeline, top: number): string {
  return (fps ?? [])
    .map((rate, index, rates) => {
      if (rate === null) return "";
      const x = start + index * bucket_ms;
      const y = TRACE_HEIGHT - TOP - ((TRACE_HEIGHT - 3 * TOP) * rate) / top;
      return `${rates[index - 1] == null ? "M" : "L"}${x},${y}H${x + bucket_ms}`;
    })
    .join("");
}
