// A reply's body, as the SDK reads it. The first byte picks its content type and the size of a read.

import assert from "node:assert/strict";
import { setDebugging } from "../../../web/sdk/src/host";
import type { StreamFacts } from "../../../web/sdk/src/stream/facts";
import { createFrameReader } from "../../../web/sdk/src/stream/frames";
import { createBodyParser } from "../../../web/sdk/src/stream/parser";
import { skipLead } from "../../../web/sdk/src/stream/think-tags";
import { readUsage } from "../../../web/sdk/src/stream/usage";

const TYPES = ["text/event-stream", "application/x-ndjson", "application/json", "text/plain"];

// The SDK logs the faults that it swallows. Only a field named `toString` may cause one.
setDebugging(true);
console.log = (_, fault) => {
  if (!/to primitive value/.test(fault.message)) throw fault;
};

export function fuzz(input: Buffer): void {
  const [choice = 0] = input;
  const type = TYPES[choice % 4] ?? "";
  const body = input.subarray(1);
  const inPieces = read(type, body, 1 + Math.floor(choice / 12) * 3);

  // The collector rejects a whole turn for a label that is a list or an object.
  assert.notEqual(typeof (inPieces.facts.modelName ?? ""), "object");
  readUsage(inPieces.facts.numbers);
  // How a body opens is judged from its first read, so only a plain opening must read alike.
  const text = body.toString();
  if (text.startsWith("data:") || (/json/.test(type) && text.startsWith("{"))) {
    assert.deepEqual(inPieces, read(type, body, body.length));
  }
}

function read(type: string, body: Buffer, readSize: number) {
  const facts: StreamFacts = { numbers: {} };
  let answer = "";
  const onOutput = skipLead((text) => {
    answer += text;
  });
  const parse = createBodyParser(type, facts, createFrameReader(facts, onOutput), onOutput);
  const decoder = new TextDecoder();
  for (let at = 0; at < body.length; at += readSize) {
    parse(decoder.decode(body.subarray(at, at + readSize), { stream: true }));
  }
  parse();
  return { answer, facts };
}
