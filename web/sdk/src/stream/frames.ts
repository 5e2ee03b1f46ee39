// One reader serves every dialect, known or not. Vendors differ in shape, but name things alike,
// so a string is judged by its own key and by the names and types on the way to it.

import type { OnOutput, StreamFacts } from "./facts";

const KNOWN =
  /"(choices|candidates|blockReason|task_id|(response|step)\.\w+.*|message_start|start-step|text-delta)"|"created_at".*"done"/;
const FINISHING =
  /^(done|end|finish|complete)$|^(message|response|interaction|workflow)[._](stop|end|done|failed|finish|(in)?complete)/;
const HAS_FINISH_REASON = /"finish_?reason": ?"\w|"done": ?true/i;
const HAS_FAILED = /"(status|finish_reason)": ?"(failed|error|insufficient)/;

const CONTENT_KEY =
  /(text|content|delta|token|answer|message|response|output|completion|chunk|reply|refusal|data|reasoning|thinking|thought|json|arguments|transcript|audio|name|^.)$/i;
/** In a frame of an unknown dialect that has no such key, any but these may hold content. */
const NOT_LABEL_KEY = /^(?!.*(id|type|event|role|model|_at)$)/i;
/** Events and fields that announce, repeat or describe the reply. */
const NOT_CONTENT =
  /(?<!input-)start|creat|added|done|finish|replace|ping|status|progress|meta|source|citation|logprobs|^data-|-output|^(conversation|session|node|user)[._]/;
const NOT_ANSWER = /reason|think|thought|tool|function|argument|json|audio|inline/;

// biome-ignore lint/suspicious/noExplicitAny: frames are foreign JSON.
type Json = any;

/** Takes a frame's text, with the name of its event where it has one. */
export type ReadFrame = (data: string, event?: string) => void;

export function createFrameReader(facts: StreamFacts, onOutput: OnOutput): ReadFrame {
  let contentKey = CONTENT_KEY;
  let hasContentKey = false;

  const visit = (value: Json, key: string, path: string): void => {
    if (typeof value === "number") {
      // The opening count of output tokens is a placeholder.
      if (/usage|timings|metrics|eval|_duration/.test(path) && !/start.*output/.test(path)) {
        facts.numbers[key] = value;
      }
    } else if (typeof value === "object") {
      const kind = value?.thought === true ? "thought" : (value?.type ?? "");
      for (const name in value) visit(value[name], name, `${path} ${kind} ${name}`);
    } else if (typeof value === "string") {
      if (/^model(Version)?$/.test(key)) facts.modelName ||= value;
      if (!contentKey.test(key)) return;
      hasContentKey = true;
      if (!value || NOT_CONTENT.test(path)) return;
      if (NOT_ANSWER.test(path)) {
        facts.hasThought = true;
        onOutput("");
      } else if (!/name$/i.test(key)) {
        onOutput(value);
      }
    }
  };

  return (data, event = "") => {
    let frame: Json = data;
    try {
      // A token such as 42 is text that happens to be valid JSON.
      if (/^[{["]/.test(data)) frame = JSON.parse(data);
    } catch {}
    const kind =
      data === "[DONE]" ? "done" : `${frame.type ?? frame.event ?? frame.event_type ?? event}`;
    const isLast = FINISHING.test(kind);
    facts.isKnown ||= KNOWN.test(data);
    if (isLast || HAS_FINISH_REASON.test(data)) {
      facts.isFinished = true;
      if (HAS_FAILED.test(data)) facts.failure = "error";
    }
    if (/"(type|status)": ?"(abort|cancelled)"/.test(data)) facts.failure = "cancelled";
    if (frame.error || kind === "error" || data.includes('"blockReason"')) facts.failure = "error";

    hasContentKey = false;
    for (contentKey of [CONTENT_KEY, NOT_LABEL_KEY]) {
      // Among a vendor's frames, one that is not JSON is damaged.
      const isDamaged = facts.isKnown && frame === data;
      visit(frame, "text", isLast || isDamaged || facts.failure ? "done" : kind);
      if (hasContentKey || facts.isKnown) break;
    }
  };
}
