import type { OnOutput, StreamFacts } from "./facts";
import type { ReadFrame } from "./frames";
import { type Feed, splitEvents, splitObjects } from "./framing";

/** Takes each chunk of a response body, and nothing at its end. */
export type BodyParser = (chunk?: BufferSource | string) => void;

export function createBodyParser(
  contentType: string,
  facts: StreamFacts,
  readFrame: ReadFrame,
  onOutput: OnOutput,
): BodyParser {
  const decoder = new TextDecoder();
  let feed: Feed | undefined;
  let opening = "";

  return (chunk) => {
    // The standard discards an unfinished event, but servers do omit the last blank line.
    if (chunk === undefined) return feed && feed !== onOutput ? feed("\n\n\n") : undefined;
    let text = typeof chunk === "string" ? chunk : decoder.decode(chunk, { stream: true });
    if (!feed) {
      // Content types are often wrong, so the first bytes have a say too.
      opening = text = opening + text;
      if (/event-stream/.test(contentType) || /^(data:|event:|[0f]:["{])/.test(text)) {
        feed = splitEvents(facts, readFrame);
      } else if (/json/.test(contentType) || /^{.*}\r?\n/.test(text)) {
        feed = splitObjects(readFrame);
      } else if (!/^(d|da|dat|data|[0f]:?|)$/.test(text)) {
        feed = onOutput;
      }
    }
    if (text) feed?.(text);
  };
}
