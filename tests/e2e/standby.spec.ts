import { setTimeout as sleep } from "node:timers/promises";
import OpenAI from "openai";
import { startTokenglass } from "./support/collector";
import { expect, test } from "./support/fixtures";
import { play, usualReply } from "./support/replies";

const PATH = "/v1/chat/completions";
const REFUSED_AFTER_MS = 400;

test("OpenAI's client gets the standby's reply, and the turn shows the switch", async ({
  page,
  collector,
  site: primary,
  otherSite: standby,
}) => {
  const keys = [];
  primary.on(PATH, async ({ headers }, response) => {
    keys.push(headers.authorization);
    await sleep(REFUSED_AFTER_MS);
    response.writeHead(429).end();
  });
  standby.on(PATH, (request, response) => {
    keys.push(request.headers.authorization);
    play(usualReply())(request, response);
  });
  const flags = `--upstream ${primary.url} --provider first --collector ${collector.url} --app switching
    --standby ${standby.url} --standby-provider second --standby-model spare`;
  const env = { TOKENGLASS_STANDBY_KEY: "two" };
  const tap = await startTokenglass(["tap", ...flags.split(/\s+/)], { env });
  try {
    const { chat } = new OpenAI({ baseURL: `${tap.url}/v1`, apiKey: "one", maxRetries: 0 });
    const stream = await chat.completions.create({ model: "main", messages: [], stream: true });
    let text = "";
    for await (const { choices } of stream) text += choices[0]?.delta.content ?? "";
    expect(text).not.toBe("");
  } finally {
    await tap.stop();
  }
  expect(keys).toEqual(["Bearer one", "Bearer two"]);

  const turns = async () => (await collector.api("turns?where=app:switching")).turns;
  await expect.poll(turns).toHaveLength(1);
  const [{ id, outcome, dimensions, metrics }] = await turns();
  expect(outcome).toBe("ok");
  expect(dimensions).toMatchObject({ standby: "rate_limited", provider: "second", status: "200" });
  expect(metrics).toMatchObject({ retries: 1, rate_limited: 1 });
  expect(metrics["phase.queue"]).toBeGreaterThan(REFUSED_AFTER_MS - 10);

  await page.goto(`${collector.url}/turns/${id}`);
  await expect(page.locator('[data-note="standby"]')).toContainText("The primary answered 429");
});
