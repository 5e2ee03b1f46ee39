/** A frame that grows past this is skipped, so that memory stays bounded. */
const LONGEST_FRAME = 1 << 20;

export type OnFrame = (data: string, event?: string) => void;
export type Feed = (text: string) => void;

export function splitLines(onLine: (line: string) => void): Feed {
  let partial = "";
  let endedInReturn = false;
  return (text) => {
    // A CRLF that is split across two reads is one ending.
    const lines = (endedInReturn && text[0] === "\n" ? text.slice(1) : text).split(/\r\n?|\n/);
    endedInReturn = text.endsWith("\r");
    lines.forEach((line, index) => {
      if (index) {
        onLine(partial);
        partial = "";
      }
      if (partial.length < LONGEST_FRAME) partial += line;
    });
  };
}

/** Server-sent events. Lines that are not `data` or `event` fields go to `onOtherLine`. */
export function splitEvents(onFrame: OnFrame, onOtherLine: (line: string) => void): Feed {
  let data: string | undefined;
  let event: string | undefined;
  return splitLines((line) => {
    const [, field, value = ""] = /^(data|event)(?:: ?(.*))?$/s.exec(line) ?? [];
    if (!line) {
      if (data !== undefined) onFrame(data, event);
      data = event = undefined;
    } else if (field === "event") {
      event = value;
    } else if (!field) {
      onOtherLine(line);
    } else if (data === undefined) {
      data = value;
    } else if (data.length < LONGEST_FRAME) {
      data += `\n${value}`;
    }
  });
}

/** The outermost objects of a JSON text, whether they stand in an array or one after another. */
export function splitObjects(onFrame: OnFrame): Feed {
  let object = "";
  let depth = 0;
  let inString = false;
  let isEscaped = false;
  return (text) => {
    for (const char of text) {
      if (!inString && char === "{") depth++;
      if (depth && object.length < LONGEST_FRAME) object += char;
      if (!inString && char === "}" && depth && !--depth) {
        onFrame(object);
        object = "";
      }
      if (char === '"' && !isEscaped) inString = !inString;
      isEscaped = char === "\\" && !isEscaped;
    }
  };
}
