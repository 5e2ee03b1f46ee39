import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { startCollector } from "./support/collector";
import { expect, test } from "./support/fixtures";

/** Twenty people, who waited from `step` to twenty times as long. */
async function sendTurns(url: string, step: number) {
  const turns = Array.from({ length: 20 }, (_, person) => ({
    id: randomBytes(16).toString("hex"),
    started_at: Date.now() - 5000,
    outcome: "ok",
    dimensions: { user: person },
    marks: { feedback: 21, visible: step * (person + 1) },
  }));
  const body = JSON.stringify({ version: 1, turns });
  expect((await fetch(`${url}/v1/beacons`, { method: "POST", body })).status).toBe(202);
}

let own: Awaited<ReturnType<typeof startCollector>>;
test.afterEach(() => own.stop());

test("without budgets it offers a preset, and previews another limit", async ({ page }) => {
  own = await startCollector();
  expect(own.output()).toContain("add [[budgets]]");
  await sendTurns(own.url, 100);
  await page.goto(`${own.url}/budgets`);
  await expect(page.getByText("No budgets are set yet")).toBeVisible();
  await expect(page.locator('[data-budget="jank.ratio"]')).toContainText("No data");
  await expect(page.locator('[data-wait="ttft.visible"]')).toContainText("0%5%15%45%100%");
  await expect(page.getByRole("region", { name: "Covered by feedback" })).toContainText("98%");

  const budget = page.locator('[data-budget="ttft.visible"]');
  await expect(budget).toContainText("Missed");
  await budget.getByRole("button", { name: "Try a limit" }).click();
  await page.getByRole("slider").press("ArrowRight");
  await expect(page.getByText("12 of 20 turns would pass")).toBeVisible();
  await page.getByRole("spinbutton").fill("1800");
  await expect(page.locator(".trial").getByRole("status")).toContainText("Met");
  await expect(page.getByText('rule = "ttft.visible p90 <= 1800ms"')).toBeVisible();
});

test("an incident shows with its delivery, and an admin can test and mute", async ({ page }) => {
  const received: unknown[] = [];
  const receiver = createServer(async (request, response) => {
    received.push(await json(request));
    response.end();
  }).listen(0, "127.0.0.1");
  await once(receiver.unref(), "listening");
  own = await startCollector({
    config: `access = { read_tokens = ["a-token-for-reading"], admin_tokens = ["a-token-for-an-admin"] }
      alerts.check_seconds = 1
      receivers.team = { kind = "webhook", url = "http://127.0.0.1:${(receiver.address() as AddressInfo).port}" }
      budgets = [{ rule = "ttft.visible p90 < 1s", name = "<img src=x>", receiver = "team" }]`,
  });
  await sendTurns(own.url, 1000);
  await expect.poll(() => received).toMatchObject([{ status: "firing" }]);

  await page.goto(`${own.url}/budgets`);
  await page.getByLabel("Token", { exact: true }).fill("a-token-for-reading");
  await page.keyboard.press("Enter");
  await expect(page.getByLabel("Firing alerts")).toContainText("<img src=x>");
  await expect(page.locator(".incident")).toContainText("to team: delivered", { timeout: 15_000 });

  await page.getByLabel("Admin token").fill("a-token-for-reading");
  await page.getByRole("button", { name: "Mute for" }).click();
  await expect(page.getByRole("alert")).toContainText("needs an admin token");
  await page.getByLabel("Admin token").fill("a-token-for-an-admin");
  await page.getByRole("button", { name: "Mute for" }).click();
  await expect(page.getByText("Muted until")).toBeVisible();
  await page.getByRole("button", { name: "Send a test to team" }).click();
  await expect(page.getByText("team took the test alert")).toBeVisible();
  expect(received).toMatchObject([{ status: "firing" }, { status: "test" }]);
  receiver.close();
});
