import type { StreamFacts } from "./facts";
import type { ReadFrame } from "./frames";
import { readServerTiming } from "./server-timing";

/** A frame is cut off at this size, so that memory stays bounded. */
const LONGEST_FRAME = 1e6;

/** The events that the prefixed lines of AI SDK 4 stand for. */
const PREFIXED: Record<string, string> = {
  0: "text",
  g: "think",
  3: "error",
  9: "tool",
  b: "tool",
  c: "tool",
  d: "finish",
};

export type Feed = (text: string) => void;

const grown = (frame: string, more: string): string =>
  frame.length < LONGEST_FRAME ? frame + more : frame;

/** Server-sent events, and the lines that vendors put among them. */
export function splitEvents(facts: StreamFacts, readFrame: ReadFrame): Feed {
  let [line, data, event] = ["", "", ""];
  let endedInReturn = false;

  const readLine = (): void => {
    if (!line) {
      if (data) readFrame(data.slice(1), event);
      data = event = "";
      return;
    }
    const [, field = "", value = ""] = /^([^:]*):? ?(.*)/s.exec(line) ?? [];
    if (field === "data") {
      data = grown(data, `\n${value}`);
      return;
    }
    if (field === "event") event = value;
    if (/^\w$/.test(field)) {
      facts.isKnown = true;
      readFrame(value, PREFIXED[field] ?? "meta");
    }
    if (/^: ?server-timing/i.test(line)) readServerTiming(value.slice(14), facts);
    // Old llama.cpp has an error field, and Gemini sends its errors as bare JSON.
    if (/^\W*error"?$/.test(field)) facts.failure = "error";
  };

  return (text) => {
    // A CRLF that is split across two reads is one ending.
    const parts = (endedInReturn ? text.replace(/^\n/, "") : text).split(/\r\n?|\n/);
    endedInReturn = text.endsWith("\r");
    parts.forEach((part, index) => {
      if (index) {
        readLine();
        line = "";
      }
      line = grown(line, part);
    });
  };
}

/** The outermost objects of a JSON text, whether they stand in an array or one after another. */
export function splitObjects(readFrame: ReadFrame): Feed {
  let object = "";
  let depth = 0;
  let inString = false;
  let isEscaped = false;
  return (text) => {
    for (const char of text) {
      if (!inString && char === "{") depth++;
      if (depth) object = grown(object, char);
      if (!inString && char === "}" && depth && !--depth) {
        readFrame(object);
        object = "";
      }
      if (char === '"' && !isEscaped) inString = !inString;
      isEscaped = char === "\\" && !isEscaped;
    }
  };
}
