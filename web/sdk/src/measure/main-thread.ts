import { now, onAbort, safe } from "../host";

const BEAT_MS = 25;
const BLOCKED_MS = BEAT_MS + 35;

/**
 * A heartbeat tells a blocked page from a silent server, which arrival times alone cannot. It is a
 * timer, because a frame loop would make the first paint wait for the next refresh.
 *
 * The returned function gives the start of the block that ran up to now, or now where there is none.
 */
export function watchMainThread(
  signal: AbortSignal,
  onBeat: (freeUntil: number) => void,
): () => number {
  let lastBeat = now();
  let busyFrom = 0;
  let busyTo = 0;
  const freeUntil = (): number => {
    const time = now();
    // Timers in a hidden tab are late by design.
    if (time - lastBeat > BLOCKED_MS && !document.hidden) {
      if (lastBeat - busyTo > BEAT_MS) busyFrom = lastBeat;
      busyTo = time;
    }
    lastBeat = time;
    return time - busyTo < BEAT_MS ? busyFrom : time;
  };
  const timer = setInterval(
    safe(() => onBeat(freeUntil())),
    BEAT_MS,
  );
  onAbort(signal, () => clearInterval(timer));
  return freeUntil;
}
