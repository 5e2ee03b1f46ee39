import type { OnOutput, StreamFacts } from "./facts";
import type { ReadFrame } from "./frames";
import { type Feed, splitEvents, splitObjects } from "./framing";

/** Takes each chunk of a response body, and nothing at its end. */
export type BodyParser = (text?: string) => void;

export function createBodyParser(
  contentType: string,
  facts: StreamFacts,
  readFrame: ReadFrame,
  onOutput: OnOutput,
): BodyParser {
  let feed: Feed | undefined;
  let opening = "";

  return (text) => {
    // The standard discards an unfinished event, but servers do omit the last blank line.
    if (text === undefined) return feed && feed !== onOutput ? feed("\n\n\n") : undefined;

    if (!feed) {
      // Content types are often wrong, so the first bytes have a say too.
      opening += text;
      if (/event-stream/.test(contentType) || /^(data:|event:|: |[\da-k]:["{[])/.test(opening)) {
        feed = splitEvents(facts, readFrame);
      } else if (!/^(d|da|dat|data|[0f]:?|)$/.test(opening)) {
        const isJson = /json/.test(contentType) || /^{.*}\r?\n/.test(opening);
        feed = isJson ? splitObjects(readFrame) : onOutput;
      }
      feed?.(opening);
    } else if (text) {
      feed(text);
    }
  };
}
