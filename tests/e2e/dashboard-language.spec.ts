import { readFileSync } from "node:fs";
import { expect as hastyExpect, test } from "@playwright/test";
import { DIMENSIONS, METRICS } from "../../web/dashboard/src/language/chinese/catalogue";
import { DROP_REASONS } from "../../web/dashboard/src/language/chinese/refusals";
import { REMEDIES, RULES } from "../../web/dashboard/src/language/chinese/rules";
import { startCollector } from "./support/collector";
import { ALERTING, plantQueueing, REGION } from "./support/planted-trouble";

const expect = hastyExpect.configure({ timeout: 20_000 });

test.use({ locale: "zh-CN" });

let collector: Awaited<ReturnType<typeof startCollector>>;
let slowTurn: string;
test.beforeAll(async () => {
  collector = await startCollector({ config: ALERTING });
  slowTurn = await plantQueueing(collector.url);
});
test.afterAll(() => collector.stop());

test("every name that the collector words in English has its Chinese", async () => {
  const expectNames = (table: object, names: string[]) =>
    expect(Object.keys(table).sort()).toEqual(names.sort());
  const nameOf = ({ name }) => name;

  const { metrics, dimensions } = await collector.api("catalogue");
  expectNames(METRICS, metrics.map(nameOf));
  expectNames(DIMENSIONS, dimensions.map(nameOf));

  const { schemas } = (await collector.api("openapi.json")).components;
  expectNames(REMEDIES, schemas.Cause.enum);
  expectNames(DROP_REASONS, schemas.DropReason.enum);

  // No route lists the rules. One has a remedy of its own where text follows its evidence.
  const source = new URL("../../crates/analysis/src/diagnosis/rule.rs", import.meta.url);
  const rules = [
    ...readFileSync(source, "utf8").matchAll(/^ +\w+ "(\w+)" \w+ \w+ "[^\]]+\]\s*(")?/gm),
  ];
  const hasRemedy = Object.entries(RULES).map(([name, [, remedy]]) => [name, Boolean(remedy)]);
  expect(hasRemedy).toEqual(rules.map(([, name, remedy]) => [name, Boolean(remedy)]));
});

test("the browser's language is the default, and the switch is remembered", async ({ page }) => {
  await page.goto(`${collector.url}/turns?sort=ttft.visible`);
  await expect(page.locator("html")).toHaveAttribute("lang", "zh-CN");
  await expect(page.locator(".turn-started").first()).toHaveText(/^\d+月\d+日 \d\d:\d\d:\d\d$/);

  await page.getByRole("button", { name: "English" }).press("Enter");
  await expect(page).toHaveTitle("Turns · Tokenglass");
  await expect(page).toHaveURL(`${collector.url}/turns?sort=ttft.visible`);
  await page.reload();
  await expect(page.locator("html")).toHaveAttribute("lang", "en");
});

test("the collector's sentences are in Chinese, and a user's label stays as it is", async ({
  page,
}) => {
  const finding = `的额外耗时来自排队（地区 = ${REGION}）：排队 2.00 s，通常为 4`;
  await page.goto(collector.url);
  await expect(page.locator(".finding")).toContainText(finding);
  await expect(page.locator(".finding")).toContainText(REMEDIES.queueing);

  await page.goto(`${collector.url}/turns/${slowTurn}`);
  await expect(page.locator(".verdict")).toContainText(
    /等待中有 1\.9\d\ss 来自排队：排队 2\.00\ss/,
  );
  await expect(page.locator("[data-dropped]")).toContainText(DROP_REASONS.unknown_name);

  await page.goto(`${collector.url}/budgets`);
  await expect(page.locator(".budget a")).toHaveText("首字上屏");
  await expect(page.locator(".incident")).toContainText(
    "200 轮中有 50 轮未达标（占 25%，允许 5%）",
  );
  await expect(page.locator(".incident")).toContainText(finding);

  await page.goto(`${collector.url}/?from=someday`);
  await expect(page.getByRole("alert")).toContainText("请求的参数有误。from: expected a time");
});
