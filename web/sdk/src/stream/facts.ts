import type { Measures } from "../types";

export interface ServerShare {
  queue?: number;
  prefill?: number;
}

/** What a stream has said about itself so far. */
export interface StreamFacts {
  /** Absent for plain text and for formats that are not known. */
  dialect?: string;
  model?: string;
  /** The reply is complete, though usage may still follow. */
  isFinished?: boolean;
  /** Nothing more will follow. */
  isOver?: boolean;
  failure?: "error" | "cancelled";
  hasReasoning?: boolean;
  measures: Measures;
  /** The model engine's own timings. */
  engine?: ServerShare;
  /** What the backend said in Server-Timing. */
  backend?: ServerShare;
  traceparent?: string;
}

/** Gets each piece of output: answer text, or an empty string for any other kind. */
export type OnOutput = (answer: string) => void;

/** The outcome of a stream whose transport ended without a fault. */
export function outcomeAtClose(facts: StreamFacts) {
  return facts.failure ?? (facts.dialect && !facts.isFinished ? "truncated" : "ok");
}
