import { randomBytes } from "node:crypto";
import { startCollector } from "./support/collector";
import { expect as hastyExpect, test } from "./support/fixtures";

// The overview asks some twenty queries, which takes a while on a busy machine.
const expect = hastyExpect.configure({ timeout: 15_000 });

const hex = (bytes) => randomBytes(bytes).toString("hex");

let own;
test.beforeEach(async () => {
  own = await startCollector();
});
test.afterEach(() => own.stop());

async function post(path, body) {
  const headers = { "content-type": "application/json" };
  const response = await fetch(own.url + path, {
    method: "POST",
    headers,
    body: JSON.stringify(body),
  });
  expect(response.ok).toBe(true);
}

/** An exchange whose first audio is sent after 1,000 ms, or that was cut off as `isSplit`. */
async function sendExchange(trace_id, started_at, isSplit = false) {
  const span_id = hex(8);
  const span = (name, start, end, key?, value?) => ({
    traceId: trace_id,
    ...(name === "e2e" ? { spanId: span_id } : { spanId: hex(8), parentSpanId: span_id }),
    name,
    startTimeUnixNano: `${started_at + start}000000`,
    endTimeUnixNano: `${started_at + end}000000`,
    attributes: key ? [{ key, value }] : [],
  });
  const heard = [span("e2e", 0, 3000), span("vad", 0, 300, "vad.split", { boolValue: isSplit })];
  const reply = [
    span("llm", 300, 2000, "llm.first_token_ms", { intValue: 450 }),
    span("tts", 800, 3000, "tts.first_audio_ms", { intValue: 200 }),
  ];
  const spans = isSplit ? heard : [...heard, ...reply];
  await post("/v1/traces", { resourceSpans: [{ scopeSpans: [{ spans }] }] });
  return { trace_id, span_id, started_at };
}

const sendTurn = (fields) =>
  post("/v1/beacons", { version: 1, turns: [{ id: hex(16), outcome: "ok", ...fields }] });

const region = (page, name) => page.getByRole("region", { name, exact: true });

test("phone calls alone open the voice page, with budgets and the split rate", async ({ page }) => {
  const [trace, start] = [hex(16), Date.now() - 60_000];
  for (const number of [0, 1, 2, 3]) await sendExchange(trace, start + 9000 * number, number === 1);
  await page.goto(own.url);

  await expect(page).toHaveURL(/\/voice$/);
  await expect(region(page, "The silence")).toContainText(/sends audio after 1\.00\ss/);
  const stage = region(page, "Stages").locator('[data-metric="llm.first_token"]');
  await expect(stage).toContainText(/450\sms.*450\sms.*600\sms/);
  await expect(region(page, "Split rate")).toContainText("25%");

  await region(page, "Split rate").getByRole("link", { name: "See them" }).click();
  await expect(page.locator("tr[data-turn]")).toHaveText([/Interrupted/]);
});

test("a call leads from heard beside sent to its timeline and a waterfall, apart from chat", async ({
  page,
}) => {
  const [trace, start] = [hex(16), Date.now() - 60_000];
  const session = "<b>a/b.c</b>";
  await sendExchange(trace, start, true);
  await sendTurn({
    ...(await sendExchange(trace, start + 12_000)),
    dimensions: { kind: "voice", session },
    marks: { audio_received: 1120, audible: 1200 },
  });
  await sendTurn({ started_at: start, marks: { visible: 533 } });

  await page.goto(own.url);
  await expect(region(page, "The wait")).toContainText(/wait 533\sms/);
  await expect(region(page, "The wait").locator(".counts")).toHaveText(/^1 turn measured/);
  await page.getByRole("link", { name: "Turns", exact: true }).click();
  await expect(page.locator("tr[data-turn]")).toHaveText([/533\sms/]);

  await page.getByLabel("Pages").getByRole("link", { name: "Voice", exact: true }).click();
  await expect(region(page, "The silence")).toContainText(
    /after 1\.20\ss\. The agent sees 1\.00\ss/,
  );
  await region(page, "Latest conversations").getByRole("link").click();
  await expect(page.getByText(session)).toBeVisible();
  await expect(page.locator("tr[data-turn]")).toHaveText([
    /0:00.*split utterance/,
    /0:12.*1\.20\ss/,
  ]);

  await page.getByRole("link", { name: "0:12" }).click();
  await expect(page.locator("tr[data-phase]")).toHaveText([
    /Endpointing300/,
    /Model450/,
    /Chunking50/,
    /Synthesis200/,
    /Elsewhere in the agent0/,
    /Network120/,
    /Playout80/,
  ]);
});
