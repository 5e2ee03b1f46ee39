import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { startCollector } from "./support/collector";
import { expect, test } from "./support/fixtures";

const HOUR_MS = 3_600_000;
const FORMULA = '=1+1,"new"';

/** The newer release paints 400 ms later, makes voice 300 ms slower, and fails 10 chats. */
function turnsOf(release: string, isNew: boolean) {
  const turn = (index: number, kind: string, rest: object) => ({
    id: randomBytes(16).toString("hex"),
    started_at: Date.now() - (isNew ? 0.5 : 1.5) * HOUR_MS + index,
    outcome: "ok",
    dimensions: { source: "simulated", release, kind },
    ...rest,
  });
  return Array.from({ length: 30 }, (_, index) => {
    const first = 500 + index;
    const visible = first + (isNew ? 420 : 20);
    const marks = {
      request: 10,
      first_output: first,
      first_answer: first,
      dom: first + 5,
      visible,
    };
    const heard = { audio_received: first, audible: first + (isNew ? 340 : 40) };
    const failed = isNew && index < 10 ? [turn(index, "chat", { outcome: "error" })] : [];
    return [turn(index, "chat", { marks }), turn(index, "voice", { marks: heard }), ...failed];
  }).flat();
}

let collector;
test.beforeAll(async () => {
  collector = await startCollector();
  const body = JSON.stringify({
    version: 1,
    turns: [...turnsOf("9.0", false), ...turnsOf(FORMULA, true)],
  });
  expect((await fetch(`${collector.url}/v1/beacons`, { method: "POST", body })).status).toBe(202);
});
test.afterAll(() => collector.stop());

const row = (page, metric: string) => page.locator(`.changes tr[data-metric="${metric}"]`);

async function savedCsv(page, label: string) {
  const download = page.waitForEvent("download");
  await page.getByRole("button", { name: `Save as CSV: ${label}` }).click();
  return readFileSync(await (await download).path(), "utf8");
}

test("a chart's release leads to its comparison, for chat and for voice", async ({ page }) => {
  await page.goto(collector.url);
  await page.locator("[data-note=releases]").getByRole("link", { name: FORMULA }).click();
  await expect(page.locator("[data-headline]")).toContainText(/400\sms longer.*Paint moved most/);
  await expect(row(page, "phase.paint")).toContainText("Worse");
  await expect(row(page, "phase.wait")).toContainText("No clear change");
  await expect(page.getByText("Clearly more turns failed: 25%, against 0%")).toBeVisible();

  await page.getByLabel("Wait to compare").selectOption("e2e.first_audio");
  await page.getByRole("link", { name: "Swap" }).click();
  await page.reload();
  await expect(row(page, "voice.playout")).toContainText(/Better.*−300/);
});

test("a period is compared with the one before it", async ({ page }) => {
  await page.goto(`${collector.url}/compare?where=source:simulated&from=-1h`);
  await expect(page.getByText("Two values of “Release” are needed")).toBeVisible();
  await page.getByLabel("Compare by").selectOption("period");
  await expect(row(page, "phase.paint")).toContainText(/Worse.*\+400/);
  await page.getByLabel("Earlier period").selectOption("7d");
  await expect(page.locator("[data-headline]")).toContainText("has no turn");
});

test("in a saved table, a formula is text, unknown is empty, and the source is named", async ({
  page,
}) => {
  await page.goto(`${collector.url}/?where=source:simulated&where=outcome:error&by=release`);
  expect(await savedCsv(page, "Breakdown by Release")).toBe(
    "\ufeffsource,release,metric,unit,p50,p95,p99,turns,measured,failed,abandoned\r\n" +
      `simulated,"'=1+1,""new""",ttft.visible,ms,,,,10,0,10,0\r\n`,
  );
  await page.goto(
    `${collector.url}/compare?where=source:simulated&after=9.0&before=${encodeURIComponent(FORMULA)}`,
  );
  expect(await savedCsv(page, "Phases compared")).toContain("phase.paint,ms,30,30,415,15,-400,");
});
