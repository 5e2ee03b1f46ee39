import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { exportFromNode } from "./support/exporters";
import { marks } from "./support/marks";
import { ask, eventually, type Rig, test } from "./support/rig";

const everyMark = Object.values(marks).join(" ");

function filesIn(folder: string) {
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true });
  const files = entries.filter((entry) => entry.isFile());
  return files.map((file) => readFileSync(join(file.parentPath, file.name), "latin1")).join("\n");
}

/** `kept` is text that should be stored: finding it shows that the search can see into the files. */
async function expectNoContent(rig: Rig, kept: string) {
  await rig.stopParts();
  // Read while the collector runs, so that its write-ahead log is there too.
  // A checkpoint compresses the evidence, which then only an export shows.
  const evidence = await (await fetch(`${rig.collector.url}/api/v1/export`)).text();
  const data = filesIn(rig.collector.dataFolder) + evidence;
  const foundIn = (text: string) =>
    [kept, ...Object.values(marks)].filter((mark) =>
      text.toLowerCase().includes(mark.toLowerCase()),
    );
  expect(foundIn(data), "in the data folder").toEqual([kept]);
  expect(foundIn(rig.log().replaceAll(kept, "")), "in the logs").toEqual([]);
}

test("a page's beacon leaves no content behind", async ({ rig, page }) => {
  const model = await rig.model();
  const backend = await rig.example("node", "comment", model.url);
  await page.goto(`${backend.url}/#${marks.prompt}`);
  // Like an app that calls a vendor from the page. The SDK sees the request after this wrapper.
  await page.evaluate((key) => {
    const watched = window.fetch;
    window.fetch = (url, init) =>
      url === "/chat"
        ? watched(url, { ...init, headers: { authorization: `Bearer ${key}` } })
        : watched(url, init);
  }, marks.key);
  await ask(page);
  await eventually(async () => expect(await rig.turns("outcome:ok")).toHaveLength(1));
  await expectNoContent(rig, "node-example");
});

test("content in a beacon's unknown fields is not kept", async ({ rig }) => {
  const turn = {
    id: "1".repeat(32),
    started_at: Date.now() - 1000,
    outcome: "ok",
    dimensions: { app: "kept-app" },
    marks: { request: 5, first_output: 300, end: 900 },
    prompt: marks.prompt,
    reply: marks.reply,
  };
  const response = await fetch(`${rig.collector.url}/v1/beacons?key=${marks.key}`, {
    method: "POST",
    headers: { "x-api-key": marks.key, referer: `http://localhost/?q=${marks.prompt}` },
    body: JSON.stringify({ version: 1, sent_at: Date.now(), turns: [turn], key: marks.key }),
  });
  expect(response.status).toBe(202);
  await eventually(async () => expect(await rig.turns()).toHaveLength(1));
  await expectNoContent(rig, "kept-app");
});

for (const transport of ["protobuf", "json", "grpc"] as const) {
  test(`spans over ${transport} leave no content behind`, async ({ rig }) => {
    const attributes = {
      "gen_ai.request.model": "mock-chat",
      "gen_ai.input.messages": marks.prompt,
      "gen_ai.output.messages": marks.reply,
      "http.request.header.authorization": [`Bearer ${marks.key}`],
      "url.full": `http://localhost/v1/chat?key=${marks.key}`,
      [everyMark]: true,
    };
    const turn = { app: "kept-app", transport, compression: "none", attributes };
    await exportFromNode(rig.collector.url, turn);
    await exportFromNode(rig.collector.url, { ...turn, error: everyMark });
    await eventually(async () => expect(await rig.turns()).toHaveLength(2));
    await expectNoContent(rig, "kept-app");
  });
}

for (const role of ["model", "backend"] as const) {
  test(`the tap before a ${role} leaves no content behind`, async ({ rig }) => {
    const model = await rig.model();
    const tap = await rig.tap(model.url, role);
    const messages = [{ role: "user", content: marks.prompt }];
    const call = async () => {
      const response = await fetch(`${tap.url}/v1/chat/completions?key=${marks.key}`, {
        method: "POST",
        headers: { "content-type": "application/json", authorization: `Bearer ${marks.key}` },
        body: JSON.stringify({ model: "mock-chat", stream: true, messages }),
      });
      return `${response.status} ${await response.text()}`;
    };

    expect(await call()).toContain(marks.reply);
    model.plan.refusals.push({ status: 401 });
    expect(await call()).toMatch(new RegExp(`^401 .*Bearer ${marks.key}.*${marks.prompt}`));
    await model.stop();
    expect(await call()).toMatch(/^502 /);

    await eventually(async () => expect(await rig.turns("status:401")).toHaveLength(1));
    await expectNoContent(rig, "mock-chat");
  });
}

test("captured Pipecat and LiveKit conversations become turns, and leave no words behind", async ({
  rig,
}) => {
  const folder = join(import.meta.dirname, "../../../crates/otlp/tests/fixtures/voice");
  const figures: number[] = [];
  for (const file of readdirSync(folder).filter((name) => name.endsWith(".pb.gz"))) {
    const response = await fetch(`${rig.collector.url}/v1/traces`, {
      method: "POST",
      headers: { "content-type": "application/x-protobuf", "content-encoding": "gzip" },
      body: readFileSync(join(folder, file)),
    });
    expect(response.status).toBe(200);
    const truth = readFileSync(join(folder, file.replace(".pb.gz", ".truth.json")), "utf8");
    figures.push(...JSON.parse(truth).figures_ms);
  }

  const ever = "from=2020-01-01T00:00:00Z&to=2100-01-01T00:00:00Z";
  const { turns } = await rig.collector.api(`turns?${ever}&limit=100&where=source:simulated`);
  const waits = turns.flatMap(({ metrics }) => metrics["e2e.first_audio_sent"] ?? []);
  const ascending = (a: number, b: number) => a - b;
  expect(waits.sort(ascending)).toEqual(figures.sort(ascending).map((ms) => expect.closeTo(ms, 1)));

  const stored = filesIn(rig.collector.dataFolder) + rig.log();
  const words = ["simulated-tts", "MARKED", "parcel", "on its way"];
  expect(words.filter((word) => stored.includes(word))).toEqual(["simulated-tts"]);
});
