import { DIALECTS, type Json, type Sink } from "./dialects";
import type { OnOutput, StreamFacts } from "./facts";
import { guessTexts, HOUSEKEEPING } from "./unknown-dialect";

const THINK = "<think>";
const END_THINK = "</think>";

export interface FrameReader extends Sink {
  /** Takes a frame's text, or its value where the app has already parsed it. */
  frame(data: Json, event?: string): void;
}

export function parseJson(text: string): Json {
  try {
    const value = JSON.parse(text);
    // A token such as 42 or true is text that happens to be valid JSON.
    return typeof value === "object" || typeof value === "string" ? (value ?? text) : text;
  } catch {
    return text;
  }
}

/** Finds the output in each frame, whatever its dialect. */
export function createFrameReader(facts: StreamFacts, onOutput: OnOutput): FrameReader {
  /** The text before the answer begins: blanks, and reasoning in think tags. */
  let lead: string | undefined = "";

  const afterLead = (text: string): string => {
    if (lead === undefined) return text;
    lead = (lead + text).trimStart();
    if (lead.startsWith(THINK)) {
      facts.hasReasoning = true;
      const end = lead.indexOf(END_THINK);
      if (end < 0) {
        lead = THINK + lead.slice(THINK.length).slice(-END_THINK.length);
        return "";
      }
      lead = lead.slice(end + END_THINK.length).trimStart();
    }
    if (THINK.startsWith(lead)) return "";
    const answer = lead;
    lead = undefined;
    return answer;
  };

  const reader: FrameReader = {
    answer(text) {
      if (text && typeof text === "string") onOutput(afterLead(text));
    },
    reasoning(text) {
      if (text) facts.hasReasoning = true;
      reader.payload(text);
    },
    payload(value) {
      if (value) onOutput("");
    },
    frame(data, event) {
      if (data === "[DONE]") {
        facts.isFinished = facts.isOver = true;
        return;
      }
      const frame = typeof data === "string" ? parseJson(data) : data;
      const kind = `${frame.type ?? frame.event ?? frame.event_type ?? event}`;
      if (frame.error || kind === "error") {
        facts.failure = "error";
        return;
      }

      const dialect = DIALECTS.find(([name, owns]) =>
        facts.dialect ? name === facts.dialect : owns(frame),
      );
      if (dialect) {
        const [name, owns, read] = dialect;
        facts.dialect = name;
        facts.model ||=
          frame.model ?? frame.modelVersion ?? (frame.message ?? frame.response)?.model;
        // An app may mix frames of its own into a vendor's stream.
        if (name !== "openai" || owns(frame)) read(frame, facts, reader);
      } else if (/^(done|end|finish|complete|close)/.test(kind)) {
        facts.isFinished = true;
        // Closing frames often repeat the whole text, which counts only if it is all there is.
        if (lead === "" && typeof frame === "object") guessTexts(frame).forEach(reader.answer);
      } else if (!HOUSEKEEPING.test(kind) && !/^(ping|keep-?alive|heartbeat)$/.test(data)) {
        guessTexts(frame).forEach(
          /reason|think|tool/.test(kind) ? reader.reasoning : reader.answer,
        );
      }
    },
  };
  return reader;
}
