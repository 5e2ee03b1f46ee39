import type { Gesture } from "../capture/gestures";
import type { LongFrame } from "../measure/entries";
import type { Piece } from "../measure/find-reply";
import type { OnOutput, StreamFacts } from "../stream/facts";
import type { ReadFrame } from "../stream/frames";
import type { Measures, Outcome, Stall } from "../types";

/** What is known of a request as it leaves. */
export interface Request {
  gesture: Gesture;
  ownLabels: Record<string, unknown>;
  /** Absent for a turn that was started by hand. */
  url?: string;
  sendsData?: boolean;
  replyIn?: string;
  isWatched?: boolean;
  /** A turn even if it fails before any reply: watched, started by hand, or plainly a chat. */
  isLikely?: boolean;
}

/** A request that may be a turn, as it is recorded. Times are on the page's monotonic clock. */
export interface Turn extends Request {
  /** Aborts when the recording is over. */
  signal: AbortSignal;
  facts: StreamFacts;
  /** Figures that the app stated. */
  stated?: Measures;
  requestedAt: number;
  /** The stack of the call that made the request. */
  callStack?: string;
  /** The wall clock less the monotonic one, at the start. */
  clockOffset: number;

  /** When the app last asked for data, and when it last got any. */
  askedAt: number;
  readAt: number;
  /** The reads that held output. */
  outputReads: number[];
  /** The earliest that the first of them could have been ready. */
  readyAt?: number;
  /** Pieces of output in later reads, less those in the first. */
  spread: number;
  stallSpans: Stall[];

  answerChars: number;
  answerAt?: number;
  /** The answer's pieces that are not yet on the screen. */
  pieces: Piece[];
  /** When the piece arrived that the page was found to begin with. */
  foundAt?: number;
  domAt?: number;
  /** The painted updates of the reply. */
  paints: number[];
  /** When the first of them reached the screen, where the browser says. */
  presentedAt?: number;
  renderLag?: number;
  frameTimes: number[];

  /** Appears only after the response has ended. */
  resourceEntry?: PerformanceResourceTiming;
  /** Absent where the browser does not report them. */
  longTasks?: [start: number, duration: number][];
  longestFrame?: LongFrame;

  hiddenAt?: number;
  /** When the connection failed. */
  brokeAt?: number;
  endedAt?: number;
  outcome?: Outcome;

  /** Times one read from the network. `parse` passes what it held to `readFrame` or `onOutput`. */
  timeRead(parse: () => void): void;
  readFrame: ReadFrame;
  onOutput: OnOutput;
  isTurn(): unknown;
  endAs(outcome: Outcome): void;
  giveUp(reason: string): void;
}
