import { startCollector } from "./support/collector";
import { expect, expectAbout, test } from "./support/fixtures";

let demo;
test.beforeAll(async () => {
  demo = await startCollector({ command: "demo" });
});
test.afterAll(() => demo.stop());

async function ask(page, fault, query = "") {
  await page.goto(`${demo.url}/demo/${query}`);
  if (fault) await page.getByLabel(fault).check();
  await page.getByLabel("Message", { exact: true }).fill("How long did I wait?");
  await page.keyboard.press("Enter");
  const link = page.getByRole("link", { name: "See where it went" });
  await expect(link).toBeVisible({ timeout: 20_000 });
  const id = (await link.getAttribute("href")).split("/").pop();
  await expect(() => demo.api(`turns/${id}`)).toPass();
  return demo.api(`turns/${id}`);
}

test("a typed message shows up in the open dashboard, with phases that add up", async ({
  context,
  page,
}) => {
  expect(demo.output()).toContain(`${demo.url}/demo/`);
  const dashboard = await context.newPage();
  await dashboard.goto(`${demo.url}/turns?where=source:user`);
  await page.bringToFront();
  const turn = await ask(page);

  await dashboard.locator(`tr[data-turn="${turn.id}"] a`).first().click();
  const total = dashboard.locator('[data-metric="ttft.visible"][data-ms]');
  await expect(total).toHaveAttribute("data-ms", `${turn.metrics["ttft.visible"]}`);
  const phases = await dashboard
    .locator("[data-phase]")
    .evaluateAll((rows) => rows.map(({ dataset }) => [dataset.phase, Number(dataset.ms)]));
  expect(phases.map(([name]) => name.slice("phase.".length))).toEqual([
    "input",
    "connect",
    "queue",
    "prefill",
    "transit",
    "think",
    "parse",
    "paint",
  ]);
  expect(phases.reduce((sum, [, ms]) => sum + ms, 0)).toBeCloseTo(turn.metrics["ttft.visible"], 2);
  await expect(dashboard.getByRole("figure", { name: "Stream timeline" })).toBeVisible();
  await expect(dashboard.getByRole("complementary", { name: "Simulated data" })).toHaveCount(0);
});

test("each fault switch moves its own figure", async ({ page }) => {
  expect((await ask(page, "Queueing")).metrics["phase.queue"]).toBeGreaterThan(1150);
  expectAbout((await ask(page, "Slow input handler")).metrics["phase.input"], 400);
  expect((await ask(page, "Bursty network")).metrics["stall.network"]).toBeGreaterThan(1000);
  expect((await ask(page, "Heavy Markdown")).metrics["jank.ratio"]).toBeGreaterThan(0.25);
});

test("remedies are switched on by the address, and the pacer shows the whole reply", async ({
  page,
}) => {
  const warmUp = page.waitForRequest((request) => request.method() === "HEAD");
  const { metrics } = await ask(page, "Bursty network", "?remedies=pacer,warm-up");
  await warmUp;
  expect(metrics["paint_gap.p95"]).toBeLessThan(metrics["gap.max"]);
  await expect(page.locator(".reply")).toContainText(/^This reply comes.*which phase grows\.$/);
  await expect(page).toHaveURL(/faults=bursty/);
});

test("the history is labelled simulated, and a click on a group filters it", async ({ page }) => {
  await page.goto(`${demo.url}/?where=source:simulated&from=-7d&by=region`);
  await expect(page.getByRole("complementary", { name: "Simulated data" })).toBeVisible();
  await expect(page.locator('tr[data-metric="ttft.server"] [data-percentile="p95"]')).toContainText(
    /\d/,
  );
  await page
    .getByRole("region", { name: "Breakdown" })
    .getByRole("link", { name: /\bsg\b/ })
    .click();
  await expect(page).toHaveURL(/where=region(:|%3A)sg/);
});

test("no page overflows a phone's screen", async ({ page }) => {
  const [{ id }] = (await demo.api("turns?where=source:simulated&from=-7d&has=gap.max")).turns;
  await page.setViewportSize({ width: 375, height: 700 });
  for (const path of ["/", "/turns", `/turns/${id}`, "/demo/"]) {
    await page.goto(`${demo.url}${path}?where=source:simulated&from=-7d`, { waitUntil: "load" });
    await expect(page.locator("main table, [data-phase], #prompt").first()).toBeVisible();
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(375);
  }
});

test("the chat page keeps its colours through the bundler", async ({ page }) => {
  await page.goto(`${demo.url}/demo/`);
  const send = page.getByRole("button", { name: "Send" });
  await expect(send).toHaveCSS("background-color", "rgb(11, 107, 102)");
});
