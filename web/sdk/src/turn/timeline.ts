import { gapsOf } from "../measure/series";
import type { Timeline } from "../types";
import type { Turn } from "./turn";

const BUCKETS = 40;
const SHORTEST_BUCKET_MS = 50;
const MOST_MOMENTS = 8;

/** A picture of the stream whose size does not grow with it. */
export function toTimeline(turn: Turn, frameTimes: number[]): Timeline | undefined {
  const { outputReads, gesture } = turn;
  const [start] = outputReads;
  if (!start) return;
  const length = Math.max(outputReads.at(-1) ?? 0, frameTimes.at(-1) ?? 0) - start;
  const bucketMs = Math.max(SHORTEST_BUCKET_MS, Math.ceil((length + 1) / BUCKETS));
  const bucketOf = (time = 0) => Math.floor((time - start) / bucketMs);

  const counts: number[] = Array(bucketOf(start + length) + 1).fill(0);
  for (const time of outputReads) (counts[bucketOf(time)] as number)++;

  // Each bucket gets the rate of the longest frame that touches it.
  const fps: number[] = [];
  gapsOf(frameTimes).forEach((ms, index) => {
    for (let at = bucketOf(frameTimes[index]); at <= bucketOf(frameTimes[index + 1]); at++) {
      fps[at] = Math.min(fps[at] ?? 999, Math.round(1000 / ms));
    }
  });

  const longest = <T extends [number, number, ...unknown[]]>(moments: T[] = []) =>
    moments
      .filter(([, ms]) => ms)
      .sort((a, b) => b[1] - a[1])
      .slice(0, MOST_MOMENTS)
      .map(
        ([at, ms, ...cause]) => [Math.max(0, at - gesture.pressedAt), ms, ...cause] as unknown as T,
      );

  return {
    start: start - gesture.pressedAt,
    bucket_ms: bucketMs,
    arrivals: counts,
    fps,
    long_tasks: longest(turn.longTasks),
    stalls: longest(turn.stallSpans),
  };
}
