import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { expect as hastyExpect, type Page, test } from "@playwright/test";
import type { Result } from "axe-core";
import { BINARY, startCollector } from "./support/collector";
import { ALERTING, plantQueueing } from "./support/planted-trouble";

const expect = hastyExpect.configure({ timeout: 30_000 });
test.slow();

const AXE = readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");

// Every rule where every column shows. Then the other theme, at a width where tables scroll, with
// the rules that colour and width can change.
const LOOKS = [
  { colorScheme: "light", width: 1280, rules: undefined },
  {
    colorScheme: "dark",
    width: 375,
    rules: ["color-contrast", "link-in-text-block", "scrollable-region-focusable"],
  },
] as const;

/** Waits until `ready` shows and nothing is loading, then runs axe in both themes. */
async function audit(page: Page, ready: string) {
  await expect(page.locator(ready).first()).toBeVisible();
  if (await page.evaluate(() => !("axe" in window))) await page.evaluate(AXE);
  for (const { colorScheme, width, rules } of LOOKS) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 800 });
    const unsettled = `[aria-busy=true], html[data-theme]:not([data-theme=${colorScheme}])`;
    await page.waitForFunction((selector) => !document.querySelector(selector), unsettled);
    const violations: Result[] = await page.evaluate(
      async (runOnly) =>
        (await axe.run({ runOnly, resultTypes: ["violations"], selectors: false })).violations,
      rules,
    );
    const faults = violations
      .filter(({ impact }) => impact === "serious" || impact === "critical")
      .flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
    expect.soft(faults, `${page.url()}, ${colorScheme}`).toEqual([]);
  }
}

/** Moves within the dashboard, as its links do, which spares loading it and axe again. */
async function visit(page: Page, path: string) {
  await page.evaluate((href) => {
    history.pushState(null, "", href);
    dispatchEvent(new PopStateEvent("popstate"));
  }, path);
}

async function tour(page: Page, stops: Record<string, string>) {
  for (const [path, ready] of Object.entries(stops)) {
    await visit(page, path);
    await audit(page, ready);
  }
}

let own: Awaited<ReturnType<typeof startCollector>> | undefined;
test.afterEach(() => own?.stop());

test("pages with data, and the demo", async ({ page }) => {
  own = await startCollector({ command: "demo" });
  const scope = "where=source:simulated&from=-12h";
  const turnOf = async (kind: string) =>
    (await own.api(`turns?${scope}&where=witness:both&where=outcome:ok&where=kind:${kind}&limit=1`))
      .turns[0];
  const [chat, voice] = [await turnOf("chat"), await turnOf("voice")];
  await page.goto(`${own.url}/?${scope}`);
  await tour(page, {
    [`/?${scope}`]: ".histogram",
    [`/voice?${scope}`]: ".stages",
    [`/compare?${scope}&between=period`]: ".changes",
    [`/turns/${chat.id}`]: ".spans",
    [`/turns/${voice.id}`]: ".spans",
    [`/session?${scope}&id=${voice.dimensions.session}`]: ".session-turns",
  });
  await page.goto(`${own.url}/docs/remedies.md`);
  await audit(page, "pre");
  await page.goto(`${own.url}/demo/voice.html`);
  await audit(page, "#sample:enabled");
  await page.goto(`${own.url}/demo/`);
  await page.getByLabel("Message", { exact: true }).fill("Hello");
  await page.keyboard.press("Enter");
  await audit(page, "#last-turn");
});

test("pages with no data, with trouble, with a bad address and with no collector", async ({
  page,
}) => {
  own = await startCollector({ config: ALERTING });
  await page.goto(`${own.url}/budgets`);
  await audit(page, ".setup");
  const slowTurn = await plantQueueing(own.url);
  await tour(page, {
    "/turns?where=user:u0": ".turns",
    "/felt-slow": ".felt-slow",
    [`/turns/${slowTurn}`]: ".verdict",
    "/?where=region:nowhere": ".empty",
    "/voice": ".empty",
    "/compare": ".empty",
    "/session": ".empty",
    "/turns/nonsense": ".empty",
    "/nowhere": ".empty",
    "/?metric=nonsense": ".empty",
    "/?from=someday": "[role=alert]",
  });

  await visit(page, "/budgets");
  await page.getByRole("button", { name: "Add filter" }).click();
  await page.getByRole("button", { name: "Try a limit" }).click();
  await audit(page, ".incident");

  await visit(page, "/");
  await page.getByText("Show as a table").first().click();
  await expect(page.locator(".finding")).toBeVisible();
  await expect(page.locator("[aria-busy=true]")).toHaveCount(0);
  await page.route("**/api/**", (route) => route.abort());
  await audit(page, "[role=alert]");
});

test("the login page", async ({ page }) => {
  own = await startCollector({ config: 'access.read_tokens = ["a-token-for-reading"]' });
  await page.goto(own.url);
  await page.getByLabel("Token", { exact: true }).fill("not-the-right-token");
  await page.keyboard.press("Enter");
  await audit(page, "[role=alert]");
});

test("the HTML report and comparison", async ({ page }) => {
  own = undefined;
  const [before, after] = [400, 900].map((wait) => {
    const rounds = Array.from({ length: 30 }, (_, seq) => ({
      seq,
      ok: seq !== 7,
      t_submit: 0,
      t_callback: wait + seq,
      t_visible: wait + 2 * seq + 20,
    }));
    const path = test.info().outputPath(`${wait}.jsonl`);
    writeFileSync(path, rounds.map((round) => JSON.stringify(round)).join("\n"));
    return path;
  });
  for (const command of [
    ["report", after, "--budget", "ttft.visible p50 < 500ms"],
    ["compare", before, after],
  ]) {
    await page.setContent(spawnSync(BINARY, [...command, "--html"], { encoding: "utf8" }).stdout);
    await audit(page, "table");
  }
});
