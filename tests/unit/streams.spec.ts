import { readFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import { outcomeAtClose } from "../../web/sdk/src/stream/facts";
import { createFrameReader } from "../../web/sdk/src/stream/frames";
import { createBodyParser } from "../../web/sdk/src/stream/parser";

const vectors = JSON.parse(
  readFileSync(new URL("../vectors/streams.json", import.meta.url), "utf8"),
);

function read(contentType, reads) {
  const facts = { measures: {} };
  const outputs = new Set();
  let [answer, firstAnswer, index] = ["", null, 0];
  const reader = createFrameReader(facts, (text) => {
    outputs.add(index);
    answer += text;
    if (text) firstAnswer ??= index;
  });
  const parser = createBodyParser(contentType, facts, reader);
  for (; index < reads.length; index++) parser.push(Buffer.from(reads[index]));
  parser.close();

  const tokens = Object.entries(facts.measures).map(([name, count]) => [name.slice(7), count]);
  const summary = {
    answer,
    dialect: facts.dialect ?? null,
    outcome: outcomeAtClose(facts),
    model: facts.model,
    tokens: tokens.length ? Object.fromEntries(tokens) : undefined,
    engine: facts.engine,
    backend: facts.backend,
  };
  return { outputs: [...outputs], firstAnswer, summary };
}

for (const { name, content_type, frames, outputs, first_answer, ...summary } of vectors) {
  test(name, () => {
    expect(read(content_type, frames)).toEqual({ outputs, firstAnswer: first_answer, summary });

    const isPlainText = name === "Plain text";
    const endings = content_type.includes("event-stream") ? ["\n", "\r\n", "\r"] : ["\n", "\r\n"];
    for (const ending of isPlainText ? ["\n"] : endings) {
      const body = Buffer.from(frames.join("").replaceAll("\n", ending));
      const readings = new Set();
      for (let cut = 0; cut <= body.length; cut++) {
        const halves = [body.subarray(0, cut), body.subarray(cut)];
        readings.add(JSON.stringify(read(content_type, halves).summary));
      }
      expect([...readings].map((reading) => JSON.parse(reading))).toEqual([summary]);
    }
  });
}

test("a frame without an end does not grow without bound, and later frames are still read", () => {
  const endless = Array(40).fill("x".repeat(1 << 20));
  const reads = ['data: {"choices":[]}\n\ndata: ', ...endless, "\n\n"];
  const good = 'data: {"choices":[{"delta":{"content":"Hi"}}]}\n\n';
  expect(read("text/event-stream", [...reads, good]).summary.answer).toBe("Hi");
});
