import { listen, log, now, safe } from "../host";
import { watchEntries } from "../measure/entries";
import { watchMainThread } from "../measure/main-thread";
import { followReply } from "../measure/reply";
import { gapsOf, keep, quantile } from "../measure/series";
import type { StreamFacts } from "../stream/facts";
import { createFrameReader } from "../stream/frames";
import { skipLead } from "../stream/think-tags";
import type { Request, Turn } from "./turn";

const STALL_MS = 200;
/** An app that asks for more this late was not listening meanwhile. */
const INATTENTION_MS = 50;
/** After the end: the wait for the browser's entries, for more painting, and for any painting. */
const ENTRIES_MS = 100;
const SETTLING_MS = 500;
const FIRST_PAINT_MS = 3000;
/** A request is given up when it goes unread, or does not show itself to be a turn, for so long. */
const DOUBT_MS = 20_000;
/** Vendors hold a queued request for up to ten minutes. */
const SILENCE_MS = 600_000;

/** Records a request until its reply has settled. `onDone` is not called for one that is no turn. */
export function record(request: Request, onDone: () => void): Turn {
  const controller = new AbortController();
  const { signal } = controller;
  const facts: StreamFacts = { numbers: {} };
  const outputReads: number[] = [];
  let outputs = 0;

  const onOutput = skipLead((answer) => {
    outputs++;
    turn.answerChars += answer.length;
    if (answer) onAnswer(answer);
  });

  const turn: Turn = {
    ...request,
    signal,
    facts,
    outputReads,
    onOutput,
    readFrame: createFrameReader(facts, onOutput),
    requestedAt: now(),
    callStack: Error().stack,
    clockOffset: Date.now() - now(),
    askedAt: 0,
    readAt: now(),
    spread: 0,
    answerChars: 0,
    stallSpans: [],
    pieces: [],
    paints: [],
    frameTimes: [],
    timeRead(parse) {
      if (turn.endedAt || signal.aborted) return;
      const time = now();
      const { askedAt, readAt } = turn;
      const wasAway = askedAt - readAt > INATTENTION_MS && time - askedAt < 10;
      const readyAt = Math.min(time, Math.max(readAt, wasAway ? 0 : freeUntil()));
      turn.readAt = time;
      outputs = 0;
      parse();
      if (!outputs) return;

      const last = outputReads.at(-1) ?? time;
      turn.readyAt ??= readyAt;
      turn.spread += outputReads[0] ? outputs : -outputs;
      keep(outputReads, time);
      if (time - last >= STALL_MS && outputReads.at(-1) === time && !turn.hiddenAt) {
        // The network is to blame only for time in which the page could have read, and did not.
        const quiet = readyAt - last;
        const until = quiet >= STALL_MS ? readyAt : quiet > time - readyAt ? time : last;
        turn.stallSpans.push([last, until - last, "network"], [until, time - until, "main_thread"]);
      }
    },
    isTurn: () =>
      turn.isLikely ||
      facts.isKnown ||
      // A notification is painted too, but nobody sent for it, and it has no rhythm and no end.
      (turn.domAt &&
        (turn.sendsData ||
          turn.gesture.typed ||
          turn.outcome === "ok" ||
          (outputReads[4] && quantile(gapsOf(outputReads), 0.5) < STALL_MS))),
    endAs(outcome) {
      if (turn.endedAt) return;
      // An app may let go of a reply that has finished, and that is no failure.
      turn.outcome = facts.failure ?? (facts.isFinished ? "ok" : outcome);
      turn.endedAt = facts.isFinished ? turn.readAt : now();
    },
    giveUp(reason) {
      if (!signal.aborted) log(turn.url, reason);
      controller.abort();
    },
  };

  const finish = safe(() => {
    if (!turn.isTurn()) return turn.giveUp("no AI reply; see watch");
    controller.abort();
    onDone();
  });

  const freeUntil = watchMainThread(signal, (time) => {
    const { endedAt, paints, readAt, askedAt } = turn;
    if (endedAt) {
      const isComplete = !turn.pieces[0] && turn.resourceEntry;
      const patience =
        turn.answerAt && !paints[0] ? FIRST_PAINT_MS : isComplete ? ENTRIES_MS : SETTLING_MS;
      if (time - Math.max(endedAt, paints.at(-1) ?? 0) > patience) finish();
    } else if (
      time - readAt >
      (facts.isFinished ? SETTLING_MS : askedAt && askedAt < readAt ? DOUBT_MS : SILENCE_MS)
    ) {
      turn.endAs("cancelled");
    } else if (time - turn.requestedAt > DOUBT_MS && !turn.isTurn()) {
      finish();
    }
  });
  const onAnswer = followReply(turn);
  watchEntries(turn);

  const onVisibility = (): void => {
    if (document.hidden) turn.hiddenAt ??= now();
  };
  onVisibility();
  listen(document, "visibilitychange", signal, onVisibility);
  listen(window, "pagehide", signal, () => {
    // Leaving breaks the connection just before this event.
    if (now() - Number(turn.brokeAt) < ENTRIES_MS) turn.outcome = "cancelled";
    turn.endAs("cancelled");
    finish();
  });
  return turn;
}
