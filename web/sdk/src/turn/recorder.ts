import { listen, log, now, onAbort, safe } from "../host";
import { watchEntries } from "../measure/entries";
import { watchMainThread } from "../measure/main-thread";
import { followReply } from "../measure/reply";
import { gapsOf, keep, quantile } from "../measure/series";
import { outcomeAtClose, type StreamFacts } from "../stream/facts";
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
/** A body that goes unread for this long is left alone, and a reply on a silent socket is over. */
const UNREAD_MS = 3000;
/** A request is given up when it does not show itself to be a turn for this long. */
const DOUBT_MS = 20_000;
/** Vendors hold a queued request for up to ten minutes. */
const SILENCE_MS = 600_000;
const BATCH_JOBS = 48;

/** Records a request until its reply has settled. `onDone` is not called for one that is no turn. */
export function record(request: Request, onDone: () => void): Turn {
  const controller = new AbortController();
  const { signal } = controller;
  const { gesture, sendsData } = request;
  const facts: StreamFacts = { numbers: {} };
  const outputReads: number[] = [];
  const batch: (() => void)[] = [];
  let [outputs, parsedReadAt, brokeAt] = [0, 0, 0];

  const runBatch = safe(() => {
    for (const job of batch.splice(0)) job();
  });

  const onOutput = skipLead((answer) => {
    outputs++;
    turn.answerChars += answer.length;
    if (answer) onAnswer(answer, parsedReadAt);
  });

  /** Notes a read that held output, which could have been there since `readyAt`. */
  const noteArrival = (time: number, readyAt: number): void => {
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
  };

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
    freeUntil: (time) => freeUntil(time),
    inBatch(job, isUrgent) {
      if (batch.push(job) > BATCH_JOBS || isUrgent || !turn.paints[0]) runBatch();
    },
    timeRead(parse) {
      if (turn.endedAt || turn.isOver) return;
      const time = now();
      const { askedAt, readAt } = turn;
      const wasAway = askedAt - readAt > INATTENTION_MS && time - askedAt < 10;
      const blockedFrom = freeUntil(time);
      const readyAt = Math.min(time, Math.max(readAt, wasAway ? 0 : blockedFrom));
      turn.readAt = time;
      turn.inBatch(() => {
        parsedReadAt = time;
        outputs = 0;
        parse();
        if (outputs) noteArrival(time, readyAt);
      });
    },
    isTurn() {
      runBatch();
      const hasRhythm = (reads: number) =>
        outputReads[reads] && quantile(gapsOf(outputReads), 0.5) < STALL_MS;
      // A notification is painted too, but nobody sent for it, and it has no rhythm and no end.
      const wasAskedFor = sendsData || gesture.typed || turn.outcome === "ok";
      return (
        turn.isLikely ||
        (facts.isKnown && (outputReads[0] || facts.failure)) ||
        (turn.domAt && (turn.needsRhythm ? hasRhythm(2) : wasAskedFor || hasRhythm(4)))
      );
    },
    endAs(ending, time = now()) {
      if (turn.endedAt) return;
      runBatch();
      // The refreshes since the last paint count too.
      if (turn.domAt) turn.askFrame?.(freeUntil(now()));
      if (ending === "broken") brokeAt = time;
      const outcome = ending === "broken" ? (outputReads[0] ? "truncated" : "error") : ending;
      facts.isFinished ||= !ending && turn.isWhole;
      // An app may let go of a reply that has finished, and that is no failure.
      turn.outcome =
        facts.failure ?? (facts.isFinished ? "ok" : (outcome ?? outcomeAtClose(facts)));
      turn.endedAt = facts.isFinished ? turn.readAt : time;
      if (!turn.answerAt && turn.isTurn()) gesture.unansweredAt = time;
    },
    giveUp(reason) {
      if (!turn.isOver) log(turn.url, reason);
      controller.abort();
    },
  };

  onAbort(signal, () => {
    turn.isOver = true;
  });

  const finish = safe(() => {
    if (!turn.isTurn()) return turn.giveUp("no AI reply; see watch");
    controller.abort();
    onDone();
  });

  const freeUntil = watchMainThread(turn, (time) => {
    const silence = time - turn.readAt;
    // While a painted reply flows there is nothing to decide, and the batch can grow.
    if (silence < STALL_MS && turn.paints[0] && !turn.endedAt) return;
    runBatch();
    const { endedAt, answerAt, paints, readAt, askedAt } = turn;
    if (endedAt) {
      const isComplete = !turn.pieces[0] && turn.resourceEntry;
      const patience =
        answerAt && !paints[0] ? FIRST_PAINT_MS : isComplete ? ENTRIES_MS : SETTLING_MS;
      if (time - Math.max(endedAt, paints.at(-1) ?? 0) > patience) finish();
    } else if (silence > UNREAD_MS && turn.isUnread) {
      turn.giveUp("never read");
    } else if (
      (silence > SETTLING_MS && (facts.failure || (facts.isFinished && answerAt))) ||
      (silence > UNREAD_MS && turn.hasNoClose && turn.domAt && !facts.isKnown)
    ) {
      turn.endAs(undefined, outputReads.at(-1));
    } else if (silence > (askedAt && askedAt < readAt ? DOUBT_MS : SILENCE_MS)) {
      turn.endAs("cancelled", askedAt < readAt ? readAt : time);
    } else if (time - turn.requestedAt > DOUBT_MS && !turn.isTurn()) {
      // A prompt that is still unanswered may be the slowest turn of all.
      if (outputReads[0] || !sendsData || !gesture.typed) finish();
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
    if (now() - brokeAt < ENTRIES_MS && turn.outcome !== "ok") turn.outcome = "cancelled";
    turn.endAs("cancelled");
    finish();
  });
  return turn;
}
