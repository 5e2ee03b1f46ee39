import { randomBytes } from "node:crypto";
import { startCollector } from "./support/collector";
import { expect as hastyExpect, test } from "./support/fixtures";

// The overview asks some twenty queries, which takes a while on a busy machine.
const expect = hastyExpect.configure({ timeout: 15_000 });

const hex = (bytes) => randomBytes(bytes).toString("hex");
const FIRST_CHUNK_CAVEAT = "may be a frame without content";

let own;
test.beforeEach(async () => {
  own = await startCollector({
    config: '[dashboard]\ntrace_url = "https://traces.example/trace/{trace_id}"',
  });
});
test.afterEach(() => own.stop());

async function post(path, body) {
  const response = await fetch(own.url + path, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(body),
  });
  expect(response.ok).toBe(true);
}

const attributesOf = (values) =>
  Object.entries(values).map(([key, value]) => ({
    key,
    value: typeof value === "string" ? { stringValue: value } : { doubleValue: value },
  }));

/** Sends one request's server span with `children` beneath it, and returns the ids that name it. */
async function sendSpans(...children) {
  const [trace_id, span_id] = [hex(16), hex(8)];
  const origin = Date.now() - 10_000;
  const span = ({ start, end, attributes = {}, ...rest }) => ({
    traceId: trace_id,
    spanId: hex(8),
    startTimeUnixNano: `${origin + start}000000`,
    endTimeUnixNano: `${origin + end}000000`,
    attributes: attributesOf(attributes),
    ...rest,
  });
  const spans = [
    span({ name: "POST /ask", kind: 2, spanId: span_id, start: 0, end: 2000 }),
    ...children.map((child) => span({ parentSpanId: span_id, ...child })),
  ];
  const resource = { attributes: attributesOf({ "service.name": "shop" }) };
  await post("/v1/traces", { resourceSpans: [{ resource, scopeSpans: [{ spans }] }] });
  return { trace_id, span_id };
}

/** Its first token comes 400 ms into the request. */
const CALL = {
  name: "llm",
  start: 100,
  end: 2000,
  attributes: {
    "llm.first_token_ms": 300,
    "llm.prefix_repeat": 0.75,
    "gen_ai.request.model": "m-1",
  },
};

/** Its first chunk comes 20 ms into the request. */
const CHUNKED_CALL = {
  name: "chat",
  start: 10,
  end: 2000,
  attributes: { "gen_ai.operation.name": "chat", "gen_ai.response.time_to_first_chunk": 0.01 },
};

async function sendTurn(fields = {}) {
  const marks = { request: 12, first_output: 512, first_answer: 512, dom: 518, visible: 533 };
  const turn = { id: hex(16), started_at: Date.now() - 10_000, outcome: "ok", marks, ...fields };
  await post("/v1/beacons", { version: 1, turns: [turn] });
  return turn.id;
}

const region = (page, name) => page.getByRole("region", { name, exact: true });
const median = (page, metric) =>
  page.locator(`tr[data-metric="${metric}"] [data-percentile="p50"]`);

test("spans lie under the phases on the same axis, with a link to the trace", async ({ page }) => {
  const failedTool = { name: "tool", start: 20, end: 90, status: { code: 2 } };
  const link = await sendSpans(CALL, failedTool);
  await page.goto(`${own.url}/turns/${await sendTurn(link)}`);

  const rows = page.locator("tr[data-span]");
  await expect(rows).toHaveText([/request.*shop/, /tool.*Error.*70\sms/, /llm m-1.*300\sms/]);
  await expect(rows.first().getByRole("img")).toHaveAccessibleName("Starts at 12 ms, estimated");
  await expect(page.getByRole("link", { name: "Open the trace" })).toHaveAttribute(
    "href",
    `https://traces.example/trace/${link.trace_id}`,
  );

  for (const extent of ["wait", "whole"]) {
    await page.getByLabel("Time axis").selectOption(extent);
    const prefill = await page.locator('[data-phase="phase.prefill"] .waterfall-bar').boundingBox();
    const call = await rows.last().locator(".waterfall-bar").boundingBox();
    const output = await rows.last().locator(".waterfall-mark").boundingBox();
    expect(call.x).toBeCloseTo(prefill.x, 0);
    expect(output.x + output.width / 2).toBeCloseTo(prefill.x + prefill.width, 0);
  }
});

test("a list of spans that was cut says so", async ({ page }) => {
  const link = await sendSpans(CALL, ...Array(600).fill({ name: "send", start: 500, end: 501 }));
  await page.goto(`${own.url}/turns/${await sendTurn(link)}`);
  await expect(page.getByText("500 of 602 are listed")).toBeVisible();
  await page.getByRole("button", { name: "Show 470 more" }).press("Enter");
  await expect(page.locator("tr[data-span]")).toHaveCount(500);
});

test("with spans alone, every page is led by the backend's figure", async ({ page }) => {
  await page.goto(own.url);
  await expect(page.getByText(`OTEL_EXPORTER_OTLP_ENDPOINT=${own.url}`)).toBeVisible();
  await expect(page.getByText("tokenglass tap")).toBeVisible();
  const dashes = page.getByRole("img", { name: "not measured" });

  await sendSpans(CALL);
  await expect(median(page, "ttft.server")).toHaveText("400 ms");
  await expect(page.locator('[data-metric="cache.prefix_repeat"]')).toContainText(/estimated.*75%/);
  await expect(region(page, "Breakdown").getByRole("link", { name: "m-1" })).toBeVisible();
  await page.getByRole("button", { name: "Add filter" }).click();
  await expect(page.getByLabel("Value", { exact: true })).toHaveValue("shop");
  await expect(dashes).toHaveCount(0);

  await page.goto(`${own.url}/turns`);
  await expect(page.locator("tr[data-turn] td").first()).toHaveText("400 ms");
  await expect(dashes).toHaveCount(0);

  await page.locator("tr[data-turn] a").click();
  await expect(page.locator('[data-metric="ttft.server"]')).toHaveAttribute("data-ms", "400");
  await expect(dashes).toHaveCount(0);
});

test("the overview gives the joined share, and counts an unjoined wait once", async ({ page }) => {
  await sendTurn({ measures: { "phase.queue": 100, "phase.prefill": 300 } });
  await page.goto(`${own.url}/?metric=ttft.server`);
  await expect(page.locator('[data-note="no-spans"]')).toBeVisible();
  await expect(region(page, "Joined with spans")).toHaveCount(0);

  await sendSpans(CALL);
  await sendTurn(await sendSpans(CALL));
  const joined = region(page, "Joined with spans");
  await expect(joined).toContainText("50% of the 2 turns");
  await expect(joined.locator("[data-witness]")).toHaveText([
    "Joined 1",
    "Client only 1",
    "Server only 1",
  ]);
  await expect(joined).toContainText("No trace id in 1 turn.");
  await expect(region(page, "Over time").locator(".counts")).toContainText(/^2 turns measured/);

  await sendTurn({ trace_id: hex(16) });
  await expect(joined).toContainText("A trace id but no spans in 1 turn.");
});

test("with spans alone, first chunks get a row of their own", async ({ page }) => {
  await sendSpans(CALL);
  await sendSpans(CHUNKED_CALL);
  await page.goto(own.url);
  await expect(median(page, "ttft.server")).toHaveText([/^400\sms$/, /^20\sms$/]);
  await expect(region(page, "Over time")).toContainText("P50 400 ms");
  await page.getByRole("link", { name: "See them" }).click();
  await expect(region(page, "Over time")).toContainText("P50 20 ms");
  await expect(region(page, "Over time")).toContainText(FIRST_CHUNK_CAVEAT);
});

test("a first chunk is labelled, and kept apart from a first token", async ({ page }) => {
  const id = await sendTurn(await sendSpans(CHUNKED_CALL));
  for (const path of ["/turns", `/turns/${id}`]) {
    await page.goto(own.url + path);
    await expect(page.getByText(FIRST_CHUNK_CAVEAT)).toBeVisible();
    await expect(page.getByRole("img", { name: FIRST_CHUNK_CAVEAT }).first()).toBeAttached();
  }

  await page.goto(own.url);
  await expect(median(page, "ttft.server")).toHaveText("20 ms");
  await expect(region(page, "The wait")).toContainText(FIRST_CHUNK_CAVEAT);
  await expect(region(page, "Where the time goes")).toContainText(FIRST_CHUNK_CAVEAT);

  await sendTurn(await sendSpans(CALL));
  await expect(median(page, "ttft.server")).toHaveText("400 ms");
  await expect(region(page, "The wait")).toContainText("Left out: 1 turn");
  await page.getByRole("link", { name: "See them" }).click();
  await expect(median(page, "ttft.server")).toHaveText("20 ms");
});
