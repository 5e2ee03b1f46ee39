import { now, onAbort, safe } from "../host";
import type { Turn } from "../turn/turn";
import { changedNodes, findReply, lettersOf, type Piece } from "./find-reply";
import { createPaintClock, isShown, observeMutations } from "./paint";
import { keep } from "./series";

/** A longer reply is followed up to here. */
const MOST_LETTERS = 50_000;
/** A piece is on the page once this many letters up to its end are. */
const ENDING = 8;
/** How much of the page's newest text is searched: in nodes, and in characters. */
const RECENT_NODES = 50;
const RECENT_CHARS = 200;

/**
 * Follows the answer from the network to the screen, and counts frames from then on. The returned
 * function takes each piece of the answer. Its text is only ever in memory.
 */
export function followReply(turn: Turn): (text: string) => void {
  const { gesture, facts, pieces, paints, replyIn } = turn;
  let [received, onPage, lastChange] = ["", "", ""];
  let changed: Node[] = [];
  let observer: MutationObserver | undefined;
  const candidates: [element: Element, domAt: number, answerAt?: number][] = [];

  const requestPaint = createPaintClock((time) => {
    if (!paints[0]) {
      // An element that is gone was replaced by one with the same text.
      const shown = candidates.find(([element]) => !element.isConnected || isShown(element));
      if (!shown) return;
      [, turn.domAt, turn.foundAt] = shown;
      paints.push(time);
    }
    const change = lettersOf(
      changed.map((node) => node.textContent?.slice(-RECENT_CHARS)).join(""),
    );
    changed = [];
    if (!change) return;
    onPage = onPage.slice(-RECENT_CHARS) + change;

    const isOnPage = ([, end]: Piece) => onPage.includes(received.substring(end - ENDING, end));
    const [oldest] = pieces.splice(0, pieces.findLastIndex(isOnPage) + 1);
    if (oldest) turn.renderLag = Math.max(turn.renderLag ?? 0, time - oldest[2]);
    // A typewriter shows less than a piece at a time.
    const hasGrown = oldest || (change !== lastChange && received.includes(change.slice(-ENDING)));
    if (hasGrown && time !== paints[0]) keep(paints, time);
    lastChange = change;
  });

  const onFrame = safe((time: number) => {
    if (turn.signal.aborted) return;
    requestAnimationFrame(onFrame);
    // Chromium can give two frames one timestamp.
    if (time !== turn.frameTimes.at(-1)) keep(turn.frameTimes, time);
    // The app may yet change the reply in this frame, unless there is nothing left to show.
    if (pieces[0] || !paints[0]) requestPaint();
  });

  const onMutations = (records: MutationRecord[]): void => {
    changed = [...changed, ...changedNodes(records)].slice(-RECENT_NODES);
    if (paints[0] || candidates[RECENT_NODES]) return;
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

  return (text) => {
    observer ??= observeMutations(onMutations);
    const start = received.length;
    // Tags, a code block's language and a list's number do not become text.
    if (start < MOST_LETTERS)
      received += lettersOf(text.replace(/<\/?\w[^<>]*>|```\w*|^\d\. /gm, ""));
    if (received[start]) pieces.push([start, received.length, turn.readAt]);
    // Markup such as ** is not yet the answer, unless nothing else follows.
    if (!turn.answerAt || (!start && received)) turn.answerAt = turn.readAt;
  };
}
