// A Server-Timing value, as the SDK reads it.

import assert from "node:assert/strict";
import type { StreamFacts } from "../../../web/sdk/src/stream/facts";
import { readServerTiming } from "../../../web/sdk/src/stream/server-timing";
import { readUsage } from "../../../web/sdk/src/stream/usage";

export function fuzz(input: Buffer): void {
  const list = input.toString("latin1");
  assert.deepEqual(read(list.replace(/[a-z]/g, (letter) => letter.toUpperCase())), read(list));

  const quoted = list.replace(/["\\]/g, "\\$&");
  assert.deepEqual(read(`queue;desc="${quoted}";dur=5, prefill;dur=7`), [5, 7]);

  // As the browser reads a duration: the whole token is a number, or there is none.
  if (/^[\w.+-]+$/.test(list)) {
    const [, prefill] = read(`prefill;dur=${list}`);
    assert(Number.isNaN(prefill) || prefill === Number(list), `read as ${prefill}`);
  }
}

function read(list: string) {
  const facts: StreamFacts = { numbers: {} };
  readServerTiming(list, facts);
  const [measures] = readUsage(facts.numbers);
  return [measures["phase.queue"], measures["phase.prefill"]];
}
