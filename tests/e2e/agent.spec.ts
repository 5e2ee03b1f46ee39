import { connect, SPEECH, silence, startAgent, wav } from "./support/agent-rig";
import { test as base, expect } from "./support/fixtures";

const test = base.extend({
  agent: async ({ site, collector }, use) => {
    const agent = await startAgent(site, collector);
    await use(agent);
    await agent.stop();
  },
});
const soon = (read) => expect.poll(read, { intervals: [20], timeout: 10_000 });
const never = new Promise(() => {});

test("each service gets its own key, and chunks play in order", async ({ agent }) => {
  const { tts } = agent.services;
  agent.services.tts = async (request) => {
    // The first chunk is the last to be ready.
    await soon(() => agent.calls.tts).toHaveLength(2);
    if (request.input !== "Hello?") await soon(() => answered).toBe(true);
    answered = true;
    return tts(request);
  };
  let answered = false;
  const page = await connect(agent, { remedies: ["chunker"], delays: { other: 60_000 } });
  page.say(SPEECH, silence(700));
  await soon(() => page.got("end")).toMatchObject([{ error: null }]);
  page.close();
  expect(page.played()).toBe("You have asked me this:Hello?");

  const keys = Object.values(agent.calls).map(([{ headers }]) => headers.authorization);
  expect(keys).toEqual(["Bearer asr-key", "Bearer llm-key", undefined]);
  const form = agent.calls.asr[0].body;
  const file = Buffer.from(await form.get("file").arrayBuffer());
  expect(form.get("model")).toBe("asr-1");
  expect(file.equals(wav(file.subarray(44)))).toBe(true);
  expect(file.includes(SPEECH)).toBe(true);
  await soon(agent.turns).toMatchObject([
    { outcome: "ok", dimensions: { kind: "voice", model: "llm-1" } },
  ]);
});

test("the reply to a partial that the final transcript overturns is not played", async ({
  agent,
}) => {
  const page = await connect(agent, { remedies: ["early-start"], silence_ms: 5000 });
  page.say(SPEECH, silence(200));
  await soon(() => {
    page.say(silence(4));
    return agent.calls.tts;
  }).toHaveLength(1);
  agent.services.asr = () => Response.json({ text: "Yellow?" });
  page.say(silence(5000));
  await soon(() => page.got("end")).toMatchObject([{ early_hits: 0, wasted_calls: 1 }]);
  expect(page.played()).toBe("You have asked me this: Yellow?");
});

test("an utterance that was cut in two is marked, and heard again whole", async ({ agent }) => {
  const { llm } = agent.services;
  agent.services.llm = () => never;
  const page = await connect(agent);
  page.say(SPEECH, silence(700));
  await soon(() => agent.calls.llm).toHaveLength(1);
  agent.services.llm = llm;
  page.say(SPEECH, silence(700));
  await soon(() => page.got("end")).toHaveLength(1);
  page.close();

  expect(agent.calls.asr[1].body.get("file").size).toBeGreaterThan(2 * SPEECH.length);
  await soon(agent.turns).toMatchObject([
    { outcome: "interrupted", metrics: { "vad.split_rate": 1 } },
    { outcome: "ok", metrics: { "vad.split_rate": 0 } },
  ]);
});

test("a service's fault is named without its words, and the conversation goes on", async ({
  agent,
}) => {
  const page = await connect(agent);
  const usual = { ...agent.services };
  const faults = [
    ["asr", new Response("secret", { status: 401 }), /^speech-to-text failed: .* answered 401/],
    ["asr", new Response("secret"), /^speech-to-text failed: .* not JSON/],
    [
      "llm",
      new Response('data: {"choices":[{"delta":{"content":"secret"}}]}\n\n'),
      /^chat .* broke off/,
    ],
    ["tts", new Response("secret", { headers: { "content-type": "audio/mpeg" } }), /sent mpeg/],
  ];
  for (const [index, [name, answer, cause]] of faults.entries()) {
    Object.assign(agent.services, usual, { [name]: () => answer });
    page.say(SPEECH, silence(700));
    await soon(() => page.got("end")[index]?.error ?? "").toMatch(cause);
  }
  page.close();
  expect(page.played() + agent.output()).not.toMatch(/secret|-key|Hello/);
  await soon(agent.turns).toMatchObject(faults.map(() => ({ outcome: "error" })));
});

test("another site's page may not use the agent", async ({ agent }) => {
  const headers = { origin: "https://elsewhere.example" };
  expect((await fetch(`${agent.url}/demo/agent`, { headers })).status).toBe(403);
});
