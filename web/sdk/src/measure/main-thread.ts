import { now, onAbort, safe } from "../host";
import type { Turn } from "../turn/turn";
import { JANK_MS } from "./frames";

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
  let busyFrom = 0;
  let busyTo = 0;
  const freeUntil = (time: number): number => {
    const silence = time - lastBeat;
    // Timers in a hidden tab are late by design.
    if (silence > JANK_MS && !document.hidden) {
      // The block began somewhere between two beats.
      if (turn.domAt) turn.askFrame?.(lastBeat + BEAT_MS / 2, true);
      if (silence > BLOCKED_MS) {
        if (lastBeat - busyTo > BEAT_MS) busyFrom = lastBeat;
        busyTo = time;
      }
    }
    lastBeat = time;
    return time - busyTo < BEAT_MS ? busyFrom : time;
  };
  const timer = setInterval(
    safe(() => onBeat(freeUntil(now()))),
    BEAT_MS,
  );
  onAbort(turn.signal, () => clearInterval(timer));
  return freeUntil;
}
