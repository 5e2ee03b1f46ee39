import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { startCollector } from "./support/collector";
import { expect, test } from "./support/fixtures";

const [HOSTILE] = JSON.parse(
  readFileSync(new URL("../vectors/labels.json", import.meta.url), "utf8"),
);
/** The part of it that no rule on white space changes. */
const MARKUP = "<img src=x onerror=alert(1)>";
/** It finds something in any plain object that is used as a table. */
const INHERITED = "__proto__";

let collector;
let dimensions: string[];

const send = (turns: object[]) =>
  fetch(`${collector.url}/v1/beacons`, {
    method: "POST",
    body: JSON.stringify({ version: 1, turns }),
  }).then((response) => response.json());

const turn = (rest: object) => ({
  id: randomBytes(16).toString("hex"),
  started_at: Date.now() - 60_000,
  outcome: "ok",
  ...rest,
});

test.beforeAll(async () => {
  collector = await startCollector({ config: 'budgets = [{ preset = "chat" }]' });
  // The collector itself says which dimensions of its catalogue take any text.
  const names = (await collector.api("catalogue")).dimensions.map(({ name }) => name);
  const { rejected, dropped } = await send(
    names.map((name) => turn({ started_at: 1.5e12, dimensions: { [name]: HOSTILE } })),
  );
  const fixed = [...rejected, ...dropped].map(({ field }) => field.split(".").at(-1));
  dimensions = [...names.filter((name) => !fixed.includes(name)), "tag.own"];
  expect(dimensions.length).toBeGreaterThan(20);

  const turns = Array.from({ length: 100 }, (_, index) => {
    const [label, queue] = index % 5 ? [INHERITED, 20] : [HOSTILE, 9000];
    const labels = Object.fromEntries(dimensions.map((name) => [name, label]));
    const at = queue + 120 + index;
    const chat = turn({
      dimensions: { ...labels, felt_slow: label === HOSTILE },
      marks: { request: 0, first_output: at, first_answer: at, dom: at, visible: at + 9 },
      measures: { "phase.queue": queue, "phase.prefill": 100, [label]: 1 },
      slow_script: { source: label, function: label, invoker: label, duration: 60 },
    });
    return [chat, turn({ dimensions: labels, marks: { audible: at } })];
  });
  expect((await send(turns.flat())).accepted).toBe(200);
});
test.afterAll(() => collector.stop());

test("labels stay text on every page, in links and in saved tables", async ({ page }) => {
  const errors: Error[] = [];
  page.on("pageerror", (error) => errors.push(error));
  const main = page.locator("main");
  const shows = async (text: string) => {
    await expect(main).toContainText(text);
    await expect(page.locator("img[onerror], main [role=alert]")).toHaveCount(0);
  };
  const visit = (path: string, params = {}) =>
    page.goto(`${collector.url}${path}?${new URLSearchParams(params)}`);

  await visit(
    "/turns",
    dimensions.map((name) => ["where", `${name}:${HOSTILE}`]),
  );
  await expect(page.locator("tr[data-turn]").first()).toBeVisible();
  await shows(MARKUP);
  const download = page.waitForEvent("download");
  await page.locator(".csv-button").click();
  const csv = readFileSync(await (await download).path(), "utf8");
  const [, ...rows] = csv.replaceAll(`"'${HOSTILE.replaceAll('"', '""')}"`, "§").split("\r\n");
  expect(rows[0].match(/§/g)).toHaveLength(dimensions.length);
  expect(rows.join()).not.toContain("=1+1");

  for (const [label, text] of [
    [HOSTILE, MARKUP],
    [INHERITED, INHERITED],
  ]) {
    for (const kind of ["voice", "chat"]) {
      const search = new URLSearchParams([
        ["where", `user:${label}`],
        ["where", `kind:${kind}`],
      ]);
      await visit(`/turns/${(await collector.api(`turns?${search}`)).turns[0].id}`);
      await shows(text);
    }
    await page.getByRole("link", { name: "Whole session" }).click();
    await expect(main.locator("tbody tr").first()).toBeVisible();
    await shows(text);
  }

  for (const path of ["/compare", "/voice"]) {
    await visit(path, { by: "region" });
    await shows(MARKUP);
  }
  for (const path of ["/felt-slow", "/budgets"]) {
    await visit(path, { where: `app:${HOSTILE}` });
    await expect(main.locator("tbody tr").first()).toBeVisible();
    await shows(MARKUP);
  }

  await visit("/", { by: "tag.own" });
  await page.locator(".breakdown").getByRole("link", { name: MARKUP }).click();
  await expect(page.locator(".breakdown tbody tr")).toHaveCount(1);
  await shows(MARKUP);
  expect(errors).toEqual([]);
});
