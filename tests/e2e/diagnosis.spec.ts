import { startCollector } from "./support/collector";
import { expect as soon, test } from "./support/fixtures";

// A development build takes seconds to diagnose a week while it draws the other panels.
const expect = soon.configure({ timeout: 30_000 });
test.slow();

let demo;
test.beforeAll(async () => {
  demo = await startCollector({ command: "demo" });
});
test.afterAll(() => demo.stop());

const VERDICTS = {
  Queueing: "queueing",
  "Bursty network": "proxy_buffering",
  "Slow input handler": "client_input",
  "Heavy Markdown": "client_render",
};

test("each of the demo's faults gets its verdict, with no peers to go by", async ({ page }) => {
  for (const [fault, cause] of Object.entries(VERDICTS)) {
    await page.goto(`${demo.url}/demo/`);
    await page.getByLabel(fault).check();
    await page.getByLabel("Message", { exact: true }).fill("Why was that slow?");
    await page.keyboard.press("Enter");
    const link = page.getByRole("link", { name: "See where it went" });
    await expect(link).toBeVisible();
    const path = await link.getAttribute("href");
    await expect(() => demo.api(path.slice(1))).toPass();
    await link.click();
    // A stall of the machine can add a verdict of its own, so this one need not come first.
    const verdicts = page.getByRole("region", { name: "Verdict" });
    await expect(verdicts.locator(`[data-cause="${cause}"]`), fault).toBeVisible();
    await expect(verdicts.locator('[data-cause="weak_network"]')).toHaveCount(0);
  }
});

test("the history opens on its planted troubles, each with a way on", async ({ page }) => {
  await page.goto(`${demo.url}/?where=source:simulated&from=-7d`);
  const findings = page.getByRole("region", { name: "Findings" });
  const about = (cause) => findings.locator(`[data-cause="${cause}"]`).first();
  // The week ends now, so the edges of its troubles vary. The simulator's tests pin those.
  await expect(about("slow_handshake")).toContainText("in region sg");
  await expect(about("queueing")).toContainText(/daily from 1[12]:\d\d to 12:\d\d UTC/);
  await expect(about("client_render")).toContainText("device low and os Android");
  await expect(page.getByRole("region", { name: "Felt slow" }).locator("tbody tr")).toHaveCount(5);

  await about("slow_handshake").getByRole("link", { name: "Example 1" }).click();
  const verdicts = page.getByRole("region", { name: "Verdict" });
  await expect(verdicts.locator('[data-cause="slow_handshake"]')).toContainText("TLS");
});
