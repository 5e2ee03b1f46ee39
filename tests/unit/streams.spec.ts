import { readFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import { outcomeAtClose } from "../../web/sdk/src/stream/facts";
import { createFrameReader } from "../../web/sdk/src/stream/frames";
import { createBodyParser } from "../../web/sdk/src/stream/parser";
import { skipLead } from "../../web/sdk/src/stream/think-tags";
import { readUsage } from "../../web/sdk/src/stream/usage";

const vectors = JSON.parse(
  readFileSync(new URL("../vectors/streams.json", import.meta.url), "utf8"),
);

function read(contentType, reads) {
  const facts = { numbers: {} };
  const outputs = new Set();
  let [answer, firstAnswer, index] = ["", null, 0];
  const onOutput = skipLead((text) => {
    outputs.add(index);
    answer += text;
    if (text) firstAnswer ??= index;
  });
  const parse = createBodyParser(contentType, facts, createFrameReader(facts, onOutput), onOutput);
  const decoder = new TextDecoder();
  for (; index < reads.length; index++)
    parse(decoder.decode(Buffer.from(reads[index]), { stream: true }));
  parse();

  const [measures] = readUsage(facts.numbers);
  const summary = {
    answer,
    isKnown: !!facts.isKnown,
    outcome: outcomeAtClose(facts),
    model: facts.modelName,
    measures: Object.fromEntries(Object.entries(measures).filter(([, value]) => value >= 0)),
  };
  return { outputs: [...outputs], firstAnswer, summary };
}

/** What the SDK keeps of a vector: it knows a dialect without naming it. */
function summaryOf({ answer, dialect, outcome, model, tokens, engine, backend }) {
  const prefixed = (prefix, values = {}) =>
    Object.entries(values).map(([name, value]) => [`${prefix}.${name}`, value]);
  const measures = [...prefixed("tokens", tokens), ...prefixed("phase", engine ?? backend)];
  return { answer, isKnown: !!dialect, outcome, model, measures: Object.fromEntries(measures) };
}

for (const { name, content_type, frames, outputs, first_answer, ...rest } of vectors) {
  test(name, () => {
    const summary = summaryOf(rest);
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

const events = (...frames) => frames.map((frame) => `data: ${JSON.stringify(frame)}\n\n`);
const textDelta = (delta) => ({ type: "text-delta", delta });
const toolOutput = (output) => ({ type: "tool-output-available", output });

for (const [name, frames, expected] of [
  [
    "a tool's data decides neither the outcome nor the model",
    [
      { type: "start-step" },
      toolOutput({ status: "cancelled", done: true, model: "A car" }),
      textDelta("Hi"),
    ],
    { answer: "Hi", outcome: "truncated", model: undefined },
  ],
  [
    "a call that finished is not the end where another follows",
    [
      { choices: [{ delta: {}, finish_reason: "tool_calls" }] },
      { choices: [{ delta: { content: "Hi" } }] },
    ],
    { answer: "Hi", outcome: "truncated" },
  ],
  [
    "padding, and a token that is given twice",
    [{ choices: [{ text: "Hi", delta: { content: "Hi" } }], p: "abcdef" }],
    { answer: "Hi" },
  ],
  [
    "AG-UI's reasoning, tools and errors",
    [
      { type: "RUN_STARTED", runId: "r" },
      { type: "REASONING_MESSAGE_CONTENT", delta: "Hm" },
      { type: "TOOL_CALL_ARGS", delta: "{}" },
      { type: "TEXT_MESSAGE_CONTENT", delta: "Hi" },
      { type: "RUN_ERROR", message: "Broken" },
    ],
    { answer: "Hi", outcome: "error" },
  ],
  ["a job's progress is no vendor's stream", [{ task_id: "a", progress: 10 }], { isKnown: false }],
]) {
  test(name, () => {
    const { summary } = read("text/event-stream", events(...frames));
    expect(summary).toEqual({ ...summary, ...expected });
  });
}

test("frames that look alike are still read for what they are", () => {
  const chunk = (delta, rest = {}) =>
    `data: ${JSON.stringify({ model: "m", choices: [{ delta, ...rest }] })}\n\n`;
  const texts = ["a", "b", "m", "c", 'say "x"', "d", "e\nf", "g", "", "h"];
  const frames = [
    ...texts.map((content) => chunk({ content })),
    chunk({ reasoning: "hm" }),
    chunk({ reasoning: "so" }),
    chunk({ content: "i" }),
    chunk({ content: "j" }, { finish_reason: "stop" }),
    chunk({ content: "k" }, { finish_reason: "stop" }),
  ];
  const { outputs, summary } = read("text/event-stream", frames);
  expect(summary).toMatchObject({ answer: `${texts.join("")}ijk`, outcome: "ok" });
  expect(outputs).toEqual([...frames.keys()].filter((index) => texts[index] !== ""));
});
