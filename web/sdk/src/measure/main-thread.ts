import { now, onAbort, safe } from "../host";
import type { Turn } from "../turn/turn";
import { BUSY_MS, JANK_MS } from "./frames";

const BEAT_MS = 25;
const BLOCKED_MS = BEAT_MS + 35;

/**
 * A heartbeat tells a blocked page from a silent server, which arrival times alone cannot. It is a
 * timer, because a frame loop costs more and would make the first paint wait for the next refresh.
 * Reads and frames are signs of life too.
 */
export function watchMainThread(
  turn: Turn,
  onBeat: (freeUntil: number) => void,
): Turn["freeUntil"] {
  let lastBeat = now();
  let dueAt = lastBeat + BEAT_MS;
  let busyFrom = 0;
  let busyTo = 0;
  const askFrame = (blockedFrom: number) => turn.domAt && turn.askFrame?.(blockedFrom, true);
  const freeUntil = (time: number): number => {
    const silence = time - lastBeat;
    // Timers in a hidden tab are late by design.
    if (silence > JANK_MS && !document.hidden) {
      // The block began with the work on a read, or else somewhere between two beats.
      askFrame(lastBeat === turn.readAt ? lastBeat : lastBeat + BEAT_MS / 2);
      if (silence > BLOCKED_MS) {
        if (lastBeat - busyTo > BEAT_MS) busyFrom = lastBeat;
        busyTo = time;
      }
    } else if (time - dueAt > BUSY_MS) {
      askFrame(Math.max(lastBeat, dueAt));
    }
    lastBeat = time;
    return time - busyTo < BEAT_MS ? busyFrom : time;
  };
  const timer = setInterval(
    safe(() => {
      const time = now();
      const free = freeUntil(time);
      dueAt = time + BEAT_MS;
      onBeat(free);
    }),
    BEAT_MS,
  );
  onAbort(turn.signal, () => clearInterval(timer));
  return freeUntil;
}
