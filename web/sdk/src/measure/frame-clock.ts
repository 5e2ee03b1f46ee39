import { now, safe } from "../host";
import type { Turn } from "../turn/turn";
import { isLike, JANK_MS } from "./frames";
import { keep, MOST_MOMENTS } from "./series";

/** This many like frames in a row show the display's rate, and that the page keeps up with it. */
const CALM_FRAMES = 8;
/** Timestamps this close are of one refresh. */
const SAME_FRAME_MS = 2;

/** Asks for a frame. Nothing had needed one, or would have held it up, until `idleUntil`. */
export type AskFrame = (idleUntil: number, wasBlocked?: boolean) => void;

/**
 * Notes the page's frames in `turn.frameTimes`. Waking for every one would be most of the SDK's
 * cost, so on a calm page it takes only those that the page draws anyway, and counts the refreshes
 * at which the thread was idle as made. A late frame or a block starts the loop again.
 */
export function createFrameClock(
  turn: Turn,
  onFrame: (time: number, length: number, isCalm: boolean) => void,
): AskFrame {
  const { frameTimes } = turn;
  let [last, refresh, calm, calmSince] = [0, 0, 0, 0];
  let isAsked = false;
  let mayRest = true;

  const ask: AskFrame = (idleUntil, wasBlocked) => {
    if (!isAsked) {
      while (calm > CALM_FRAMES && last + refresh < idleUntil) {
        last += refresh;
        keep(frameTimes, last);
      }
      isAsked = true;
      requestAnimationFrame(tick);
    }
    if (wasBlocked) calm = 0;
  };

  const tick = safe((frameAt: number) => {
    if (turn.isOver) return;
    // After a block, a frame's own timestamp is stale.
    const time = now();
    turn.freeUntil(time);
    isAsked = false;
    // A frame that wakes an idle page can have the timestamp of the refresh before it.
    const isNew = frameAt - last > SAME_FRAME_MS;
    const length = isNew ? frameAt - last : refresh;
    if (isNew) keep(frameTimes, frameAt);
    last = Math.max(frameAt, last - SAME_FRAME_MS);

    if (!isLike(length, refresh) || length > JANK_MS || !turn.paints[0]) {
      // A frame between two refreshes shows that they cannot be foretold here.
      if (calm > CALM_FRAMES && length < refresh * 1.5) mayRest = false;
      [refresh, calm] = [length, 0];
    } else if (mayRest && isNew) {
      if (!calm++) calmSince = frameAt;
      if (calm === CALM_FRAMES + 1) refresh = (frameAt - calmSince) / CALM_FRAMES;
    }
    // A rest needs room for its frames.
    if (frameTimes.length > MOST_MOMENTS / 2) calm = 0;
    if (calm <= CALM_FRAMES) ask(0);
    onFrame(time, length, calm > CALM_FRAMES);
  });
  return ask;
}
