import { now, onAbort, safe } from "../host";
import type { Turn } from "../turn/turn";
import { changedNodes, findReply, lettersOf, type Piece } from "./find-reply";
import { createPaintClock, isShown, observeMutations } from "./paint";
import { timePresentation } from "./presentation";
import { keep } from "./series";

/** A longer reply is followed up to here. */
const MOST_LETTERS = 50_000;
/** A piece is on the page once this many letters up to its end are. */
const ENDING = 8;
/** How much of the page's newest text is searched: in changes, and in characters. */
const RECENT_CHANGES = 50;
const RECENT_CHARS = 200;
/** After a frame this long, layout may take long enough to count. */
const HEAVY_FRAME_MS = 36;

/**
 * Follows the answer from the network to the screen, and counts frames from then on. The returned
 * function takes each piece of the answer. Its text is only ever in memory.
 */
export function followReply(turn: Turn): (text: string, arrivedAt: number) => void {
  const { gesture, facts, pieces, paints, frameTimes, replyIn } = turn;
  let [received, onPage, lastChange] = ["", "", ""];
  let unpainted: MutationRecord[] = [];
  let observer: MutationObserver | undefined;
  const candidates: [element: Element, domAt: number, answerAt?: number][] = [];

  /** Works out how far into the received text a paint has brought the page. */
  const follow = (text: string, time: number): void => {
    const change = lettersOf(text);
    if (!change) return;
    onPage = onPage.slice(-RECENT_CHARS) + change;
    const isOnPage = ([, end]: Piece) => onPage.includes(received.substring(end - ENDING, end));
    const [oldest] = pieces.splice(0, pieces.findLastIndex(isOnPage) + 1);
    if (oldest) turn.renderLag = Math.max(turn.renderLag ?? 0, time - oldest[2]);
    // A typewriter shows less than a piece at a time.
    const hasGrown = oldest || (change !== lastChange && received.includes(change.slice(-ENDING)));
    if (hasGrown && time !== paints[0]) keep(paints, time);
    lastChange = change;
  };

  const onPaint = (time: number): void => {
    if (!paints[0]) {
      // An element that is gone was replaced by one with the same text.
      const shown = candidates.find(([element]) => !element.isConnected || isShown(element));
      if (!shown) return;
      [, turn.domAt, turn.foundAt] = shown;
      paints.push(time);
      if (turn.hasMarker) timePresentation(turn);
    }
    let text = "";
    for (const node of changedNodes(unpainted)) text += node.textContent?.slice(-RECENT_CHARS);
    unpainted = [];
    turn.inBatch(() => follow(text, time));
  };
  const requestPaint = createPaintClock(onPaint);

  const onFrame = safe((frameAt: number) => {
    if (turn.isOver) return;
    requestAnimationFrame(onFrame);
    const length = frameAt - (frameTimes.at(-1) ?? 0);
    // Chromium can give two frames one timestamp.
    if (length) keep(frameTimes, frameAt);
    const isHeavy = !paints[0] || length > HEAVY_FRAME_MS;
    // A frame's timestamp costs nothing to read, but after a block it is stale.
    const time = isHeavy ? now() : frameAt;
    turn.freeUntil(time);
    if (isHeavy) requestPaint();
    else if (unpainted[0]) onPaint(time);
  });

  const onMutations = (records: MutationRecord[]): void => {
    unpainted =
      unpainted[0] || records[RECENT_CHANGES]
        ? unpainted.concat(records).slice(-RECENT_CHANGES)
        : records;
    if (paints[0] || candidates[RECENT_CHANGES]) return;
    const time = now();
    findReply(records, received, pieces, facts.isKnown, gesture.typed, (node, piece) => {
      // An inline element has no size of its own to observe.
      const block = node.parentElement?.closest(":not(span,a,b,i,em,strong,code)");
      // Inside a named element, text that matches nothing is trusted where the dialect is unknown.
      const isReply = replyIn
        ? node.parentElement?.closest(replyIn) && (piece || !facts.isKnown)
        : piece;
      if (!block || !isReply) return;
      candidates.push([block, time, piece?.[2]]);
      requestPaint(block);
      if (!turn.domAt) requestAnimationFrame(onFrame);
      turn.domAt ??= time;
    });
  };
  onAbort(turn.signal, () => observer?.disconnect());

  return (text, arrivedAt) => {
    observer ??= observeMutations(gesture, onMutations);
    const start = received.length;
    // Tags, a code block's language and a list's number do not become text.
    if (start < MOST_LETTERS)
      received += lettersOf(text.replace(/<\/?\w[^<>]*>|```\w*|^\d\. /gm, ""));
    if (received.length > start) pieces.push([start, received.length, arrivedAt]);
    // Markup such as ** is not yet the answer, unless nothing else follows.
    if (!turn.answerAt || (!start && received)) turn.answerAt = arrivedAt;
  };
}
