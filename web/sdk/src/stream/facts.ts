/** What a stream has said about itself so far. */
export interface StreamFacts {
  /** It is in a vendor's dialect, so its content and its ending are known for what they are. */
  isKnown?: boolean;
  /** The reply is complete, though usage may still follow. */
  isFinished?: boolean;
  failure?: "error" | "cancelled";
  /** Output other than the answer was streamed. */
  hasThought?: boolean;
  modelName?: string;
  /** The latest number under each key, from any depth of any frame, and from Server-Timing. */
  numbers: Record<string, number>;
  traceparent?: string | null;
}

/** Gets each piece of output: answer text, or an empty string for any other kind. */
export type OnOutput = (answer: string) => void;

/** The outcome of a stream whose transport ended without a fault. */
export const outcomeAtClose = (facts: StreamFacts) =>
  facts.failure ?? (facts.isKnown && !facts.isFinished ? "truncated" : "ok");
