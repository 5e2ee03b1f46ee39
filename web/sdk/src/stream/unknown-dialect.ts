import type { Json } from "./dialects";

const TEXT_KEY =
  /text|content|delta|token|answer|message|respon|output|completion|chunk|reply|^data$|^.$/i;
const LABEL_KEY =
  /^(id|uuid|type|kind|event|role|object|name|state|stage|step|op|path|url)$|_id$|[a-z]Id$|_at$|status|model|time|date|reason$|meta/;
const DEEPEST = 6;

/** Names of events that keep a stream going without adding to the reply. */
export const HOUSEKEEPING =
  /ping|heartbeat|alive|start|open|connect|status|progress|meta|source|usage|notif|^data-/i;

/** Guesses which strings of a frame are reply text. Finding them on the page confirms the guess. */
export function guessTexts(frame: Json): string[] {
  const likely: string[] = [];
  const others: string[] = [];
  const visit = (value: Json, key: string, depth: number): void => {
    if (typeof value === "string") {
      (TEXT_KEY.test(key) ? likely : others).push(value);
    } else if (value && depth < DEEPEST) {
      for (const name in value) {
        if (!LABEL_KEY.test(name)) visit(value[name], Array.isArray(value) ? key : name, depth + 1);
      }
    }
  };
  visit(frame, "text", 0);
  return likely.length ? likely : others;
}
