import { rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { SPEECH, silence, wav } from "./support/agent-rig";
import { chromium } from "./support/browsers";
import { startCollector } from "./support/collector";
import { expect, test } from "./support/fixtures";

const PHASES = "endpoint asr tools llm chunking tts other network playout".split(" ");
const MICROPHONE = join(tmpdir(), `tokenglass-microphone-${process.pid}.wav`);

const { launchOptions } = chromium();
const args = [
  ...launchOptions.args,
  "--use-fake-ui-for-media-stream",
  "--use-fake-device-for-media-stream",
  `--use-file-for-fake-audio-capture=${MICROPHONE}%noloop`,
];
test.use({ launchOptions: { ...launchOptions, args } });

let demo;
test.beforeAll(async () => {
  // Chromium plays it from the moment that the page asks, which is before the page listens.
  writeFileSync(MICROPHONE, wav(silence(1000), SPEECH));
  demo = await startCollector({ command: "demo" });
});
test.afterAll(async () => {
  rmSync(MICROPHONE);
  await demo.stop();
});

/** Does `ask`, and returns the link to the turn as soon as its answer is heard. */
async function answerTo(page, ask) {
  const link = page.locator("#turn-link");
  const last = await link.getAttribute("href");
  await ask();
  const hasChanged = (last) => document.querySelector("#turn-link").getAttribute("href") !== last;
  await page.waitForFunction(hasChanged, last, { polling: 20, timeout: 20_000 });
  return link.getAttribute("href");
}

/** The turn, once the agent's spans have joined it. */
async function joined(href) {
  const turn = () => demo.api(href.slice(1));
  const isJoined = async () => expect((await turn()).dimensions.witness).toBe("both");
  await expect(isJoined).toPass({ intervals: [200], timeout: 15_000 });
  return turn();
}

test("a delay planted in each voice phase shows in that phase and no other", async ({ page }) => {
  test.slow();
  // Each question cuts in on the last answer, and each turn is the others' baseline.
  await page.goto(`${demo.url}/demo/voice.html?remedies=chunker&silence=300`);
  const links = [];
  for (const phase of PHASES) {
    const plant = (input, ms) => {
      input.value = ms;
      input.dispatchEvent(new Event("change", { bubbles: true }));
    };
    await page.locator(`[name=${phase}]`).evaluate(plant, 300);
    links.push(await answerTo(page, () => page.locator("#sample").click({ force: true })));
    await page.locator(`[name=${phase}]`).evaluate(plant, 0);
  }
  const turns = await Promise.all(links.map(joined));

  const table = turns.map(({ metrics }) => PHASES.map((phase) => metrics[`voice.${phase}`]));
  const usual = PHASES.map((_, column) => table.map((row) => row[column]).sort((a, b) => a - b)[4]);
  const excess = table.map((row) => row.map((ms, column) => Math.round(ms - usual[column])));
  await test.info().attach("excess", { body: excess.join("\n") });
  const grown = excess.map((row) => PHASES.filter((_, column) => Math.abs(row[column]) > 150));
  expect(grown).toEqual(PHASES.map((phase) => [phase]));
  for (const [index, row] of table.entries()) {
    expect(excess[index][index]).toBeLessThan(450);
    expect(row.reduce((a, b) => a + b)).toBeCloseTo(turns[index].metrics["e2e.first_audio"], 1);
  }
});

test("the microphone is answered across a lost connection, with the switches of the URL", async ({
  page,
}) => {
  await page.addInitScript(() => {
    const { send } = WebSocket.prototype;
    let frames = 0;
    WebSocket.prototype.send = function (data) {
      if (typeof data !== "string" && ++frames === 70) this.close();
      else send.call(this, data);
    };
  });
  await page.setViewportSize({ width: 375, height: 700 });
  await page.goto(`${demo.url}/demo/voice.html?remedies=all&silence=900&tts=x`);
  await expect(page.getByText("Simulated services")).toBeVisible();
  await page.getByLabel("Stable prompt").uncheck();
  await expect(page).toHaveURL(
    /\?remedies=endpointer&remedies=early-start&remedies=chunker&silence=900$/,
  );
  const microphone = page.getByRole("button", { name: "Use the microphone" });

  const { metrics } = await joined(await answerTo(page, () => microphone.click()));
  expect(metrics["vad.utterance_end"]).toBeGreaterThan(750);
  expect(metrics["asr.partials"]).toBeGreaterThanOrEqual(3);
  await expect(page.getByText(/Early calls: 1 used/)).toBeVisible();
  await expect(page.getByRole("listitem")).toHaveText([/^How long/, /^I am only .* again\.$/]);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(375);
});
