import { randomBytes } from "node:crypto";
import { startCollector } from "./support/collector";
import { expect, test } from "./support/fixtures";

async function sendTurn(collector, dimensions, visible = 533) {
  const id = randomBytes(16).toString("hex");
  const marks = { request: 12, first_output: 512, first_answer: 512, dom: 518, visible, end: 4200 };
  const turns = [{ id, started_at: Date.now() - 5000, outcome: "ok", dimensions, marks }];
  const body = JSON.stringify({ version: 1, turns });
  expect((await fetch(`${collector.url}/v1/beacons`, { method: "POST", body })).status).toBe(202);
  return id;
}

let own;
test.afterEach(() => own.stop());

test("with no data it shows the snippet, and then the first turn by itself", async ({ page }) => {
  own = await startCollector();
  await page.goto(own.url);
  await expect(page.getByText(`${own.url}/tokenglass.js`)).toBeVisible();
  await sendTurn(own, { app: "shop" });
  await expect(
    page.locator('tr[data-metric="ttft.visible"] [data-percentile="p50"]').first(),
  ).toContainText("533");
});

test("turns can be searched and sorted, and their labels stay text", async ({ page }) => {
  own = await startCollector();
  const markup = '<img src=x onerror="alert(1)">';
  const quick = await sendTurn(own, { user: "u-1", feature: markup });
  const slow = await sendTurn(own, { user: "u-2" }, 2000);
  const listed = () =>
    page.locator("tr[data-turn]").evaluateAll((rows) => rows.map((row) => row.dataset.turn));

  await page.goto(`${own.url}/turns?sort=ttft.visible`);
  await expect.poll(listed).toEqual([slow, quick]);
  await page.getByRole("searchbox").fill("u-1");
  await page.keyboard.press("Enter");
  await expect.poll(listed).toEqual([quick]);
  await page.locator("tr[data-turn] a").first().press("Enter");
  await expect(page.getByText(markup).first()).toBeVisible();
  await expect(page.locator("main img")).toHaveCount(0);
});

test("with tokens, it asks for one first", async ({ page }) => {
  own = await startCollector({ config: '[access]\nread_tokens = ["a-token-for-reading"]' });
  await page.goto(own.url);
  await page.getByLabel("Token", { exact: true }).fill("not-the-right-token");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("alert")).toBeVisible();
  await page.getByLabel("Token", { exact: true }).fill("a-token-for-reading");
  await page.keyboard.press("Enter");
  await expect(page.getByText("Waiting for the first turn")).toBeVisible();
});

test("a collector that is down is reported once, and the page catches up", async ({ page }) => {
  own = await startCollector();
  await sendTurn(own, { app: "shop" });
  await page.goto(`${own.url}/turns`);
  await expect(page.locator("tr[data-turn]")).toBeVisible({ timeout: 15_000 });

  await page.route("**/api/**", (route) => route.abort());
  await expect(page.getByText("Offline")).toBeVisible();
  await expect(page.locator("tr[data-turn]")).toBeVisible();
  await page.getByRole("link", { name: "Budgets" }).click();
  await expect(page.getByRole("alert")).toHaveText(["The collector cannot be reached."]);
  await page.unrouteAll();
  await expect(page.locator('[data-budget="ttft.visible"]')).toBeVisible({ timeout: 15_000 });
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("a mistyped source shows nobody else's turns, and offers a way on", async ({ page }) => {
  own = await startCollector();
  await sendTurn(own, { app: "shop" });
  await page.goto(`${own.url}/turns?where=source:simulatd&where=app:shop`);
  await expect(page.getByText("where=source:simulatd names no")).toBeVisible({ timeout: 15_000 });
  await page.getByRole("link", { name: "Leave it out" }).press("Enter");
  await expect(page).toHaveURL(`${own.url}/turns?where=app:shop`);
  await expect(page.locator("tr[data-turn]")).toBeVisible({ timeout: 15_000 });
});
