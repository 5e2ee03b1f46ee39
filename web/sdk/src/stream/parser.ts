import type { StreamFacts } from "./facts";
import { type FrameReader, parseJson } from "./frames";
import { type Feed, splitEvents, splitLines, splitObjects } from "./framing";
import { readServerTiming } from "./server-timing";

/** Content types that only streams have. */
export const STREAM_TYPE = /event-stream|ndjson|jsonl|json-seq|stream\+json/i;

export interface BodyParser {
  push(chunk: BufferSource | string): void;
  /** The body has ended. */
  close(): void;
}

/** Splits a response body into frames. */
export function createBodyParser(
  contentType: string,
  facts: StreamFacts,
  reader: FrameReader,
): BodyParser {
  const decoder = new TextDecoder();
  let feed: Feed | undefined;
  let opening = "";
  let isPlainText = false;

  const readOtherLine = (line: string): void => {
    const timing = /^:\s*server-timing:?\s(.*)/i.exec(line)?.[1];
    if (timing) readServerTiming(timing, facts);
    // Old llama.cpp has an error field, and Gemini sends its errors as bare JSON.
    if (/^[\s{"]*error"?:/.test(line)) facts.failure = "error";
  };

  /** The prefixed lines of AI SDK 4. */
  const readPrefixedLine = (line: string): void => {
    const [code, value] = [line[0] ?? " ", parseJson(line.slice(2))];
    facts.dialect = "vercel_v4";
    if (code === "0") reader.answer(value);
    if (code === "g") reader.reasoning(value);
    reader.payload("9bc".includes(code));
    if (code === "3") facts.failure = "error";
    if (code === "d") facts.isFinished = true;
  };

  // Content types are often wrong, so the first bytes have a say too.
  const chooseFraming = (start: string): Feed | undefined => {
    const prefixes = ["data:", "event:", ": ", '0:"', "f:{"];
    if (/event-stream/i.test(contentType) || /^(data:|event:|id:|retry:|:\s)/.test(start)) {
      return splitEvents(reader.frame, readOtherLine);
    }
    if (/^[\da-k]:["[{]/.test(start)) return splitLines(readPrefixedLine);
    // A reply in plain text may itself be JSON, but then its first line does not come whole.
    if ((/json/i.test(contentType) && /^\W?[[{]/.test(start)) || /^\{.*\}\r?\n/.test(start)) {
      return splitObjects(reader.frame);
    }
    if (prefixes.some((prefix) => prefix.startsWith(start))) return undefined;
    if (STREAM_TYPE.test(contentType)) return splitLines((line) => line && reader.frame(line));
    isPlainText = true;
    return reader.answer;
  };

  return {
    push(chunk) {
      let text = typeof chunk === "string" ? chunk : decoder.decode(chunk, { stream: true });
      if (!feed) {
        opening = text = (opening + text).trimStart();
        feed = chooseFraming(opening);
      }
      if (text) feed?.(text);
    },
    close() {
      if (!feed) reader.answer(opening);
      // The standard discards an unfinished event, but servers do omit the last blank line.
      else if (!isPlainText) feed("\n\n\n");
    },
  };
}
