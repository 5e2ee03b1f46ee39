import { now, onAbort } from "../host";
import type { Turn } from "../turn/turn";
import { changedNodes, findReply, lettersOf, type Piece } from "./find-reply";
import { createFrameClock } from "./frame-clock";
import { JANK_MS } from "./frames";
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
/** After this many paints in step with the reads, the page's text is read only this often. */
const TRUSTED_AFTER = 8;
const CHECK_MS = 120;
/** A page may pace more pieces than this, though it has painted single ones as they came. */
const BURST_PIECES = 3;

function textOf(records: MutationRecord[]): string {
  let text = "";
  for (const node of changedNodes(records)) text += node.textContent?.slice(-RECENT_CHARS);
  return text;
}

/**
 * Follows the answer from the network to the screen, and counts frames from then on. The returned
 * function takes each piece of the answer. Its text is only ever in memory.
 */
export function followReply(turn: Turn): (text: string, arrivedAt: number) => void {
  const { gesture, facts, pieces, paints, replyIn } = turn;
  let [received, onPage, lastEnding] = ["", "", ""];
  let unpainted: MutationRecord[] = [];
  let observer: MutationObserver | undefined;
  const candidates: [element: Element, domAt: number, answerAt?: number][] = [];

  /** How many paints in a row have shown what had just been read. */
  let inStep = 0;
  let [checkedAt, paintedAt] = [0, 0];

  const notePaint = (time: number, newPieces: number): void => {
    const [oldest] = pieces.splice(0, newPieces);
    if (oldest) turn.renderLag = Math.max(turn.renderLag ?? 0, time - oldest[2]);
    if (time !== paints[0]) keep(paints, time);
  };

  /** Works out how far into the received text a paint has brought the page. */
  const follow = (text: string, time: number): void => {
    const change = lettersOf(text);
    if (change) onPage = onPage.slice(-RECENT_CHARS) + change;
    const isOnPage = ([, end]: Piece) => onPage.includes(received.substring(end - ENDING, end));
    const newPieces = change ? pieces.findLastIndex(isOnPage) + 1 : 0;
    // A typewriter shows less than a piece at a time. Text that is only drawn again ends as before.
    const ending = change.slice(-ENDING) || lastEnding;
    if (newPieces || (ending !== lastEnding && received.includes(ending)))
      notePaint(time, newPieces);
    inStep = pieces[newPieces ? 1 : 0] ? 0 : inStep + 1;
    lastEnding = ending;
  };

  /** Reading the page's text costs more than all else, so a page that keeps in step is trusted. */
  const trust = (records: MutationRecord[], time: number): void => {
    if (!inStep || !pieces[0] || pieces[BURST_PIECES]) {
      follow(textOf(records), time);
    } else {
      notePaint(time, BURST_PIECES);
      onPage = received.slice(-RECENT_CHARS);
    }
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
    const records = unpainted;
    unpainted = [];
    if (inStep > TRUSTED_AFTER && turn.readAt > paintedAt && time - checkedAt < CHECK_MS) {
      turn.inBatch(() => trust(records, time));
    } else {
      const text = textOf(records);
      checkedAt = time;
      turn.inBatch(() => follow(text, time));
    }
    paintedAt = time;
  };
  const requestPaint = createPaintClock(onPaint);

  const askFrame = createFrameClock(turn, (time, length) => {
    // After a long frame, layout may take long enough to count.
    if (!paints[0] || length > JANK_MS) requestPaint();
    else if (unpainted[0]) onPaint(time);
  });
  turn.askFrame = askFrame;

  const onMutations = (records: MutationRecord[]): void => {
    unpainted =
      unpainted[0] || records[RECENT_CHANGES]
        ? unpainted.concat(records).slice(-RECENT_CHANGES)
        : records;
    const time = now();
    if (paints[0]) askFrame(turn.freeUntil(time));
    if (paints[0] || candidates[RECENT_CHANGES]) return;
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
      askFrame(time);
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
