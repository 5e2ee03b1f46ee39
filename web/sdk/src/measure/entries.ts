import { onAbort, safe } from "../host";
import type { Turn } from "../turn/turn";
import { keep } from "./series";

export interface LongFrame extends PerformanceEntry {
  presentationTime?: number;
  scripts: { duration: number; invoker: string; sourceURL: string; sourceFunctionName: string }[];
}

/** Collects what the browser's own performance entries say of a turn. */
export function watchEntries(turn: Turn): void {
  const take = (entry: PerformanceEntry): void => {
    const { name, entryType, startTime, duration } = entry;
    if (startTime + duration < turn.gesture.pressedAt) return;
    // Drawing a heavy page takes a while after layout, and a long frame says when it was shown.
    const firstPaint = Number(turn.paints[0]);
    if (firstPaint > startTime && firstPaint < startTime + duration) {
      turn.presentedAt ||= (entry as LongFrame).presentationTime;
    }
    if (entryType === "longtask") {
      keep(turn.longTasks ?? [], [startTime, duration]);
    } else if (entryType === "resource") {
      // Earlier turns have the same URL, so the start tells which entry is this one's.
      if (name === turn.url && startTime > turn.requestedAt - 2) {
        turn.resourceEntry ??= entry as PerformanceResourceTiming;
      }
    } else if (duration > (turn.longestFrame?.duration ?? 0)) {
      turn.longestFrame = entry as LongFrame;
    }
  };
  const observer = new PerformanceObserver(safe((list) => list.getEntries().forEach(take)));
  for (const type of PerformanceObserver.supportedEntryTypes) {
    if (type === "longtask") turn.longTasks = [];
    if (/^(long|resource)/.test(type)) observer.observe({ type, buffered: type !== "resource" });
  }
  onAbort(turn.signal, () => observer.disconnect());
}
