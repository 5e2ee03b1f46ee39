import { now, safe } from "../host";
import type { Turn } from "../turn/turn";

const BEAT_MS = 25;
/** Once frames are counted they are the heartbeat, and the timer only keeps house. */
const SLOW_BEAT_MS = 200;
const BLOCKED_MS = BEAT_MS + 35;

/**
 * A heartbeat tells a blocked page from a silent server, which arrival times alone cannot. It starts
 * as a timer, because a frame loop would make the first paint wait for the next refresh.
 */
export function watchMainThread(
  turn: Turn,
  onBeat: (freeUntil: number) => void,
): Turn["freeUntil"] {
  let lastBeat = now();
  let busyFrom = 0;
  let busyTo = 0;
  const freeUntil = (time = now()): number => {
    // Timers in a hidden tab are late by design.
    if (time - lastBeat > BLOCKED_MS && !document.hidden) {
      if (lastBeat - busyTo > BEAT_MS) busyFrom = lastBeat;
      busyTo = time;
    }
    lastBeat = Math.max(lastBeat, time);
    return time - busyTo < BEAT_MS ? busyFrom : time;
  };
  const beat = safe(() => {
    if (turn.isOver) return;
    setTimeout(beat, turn.domAt && !turn.endedAt ? SLOW_BEAT_MS : BEAT_MS);
    onBeat(freeUntil());
  });
  setTimeout(beat, BEAT_MS);
  return freeUntil;
}
