import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { test as base, expect } from "@playwright/test";
import { startCollector } from "./collector";
import { play, usualReply } from "./replies";
import { startSite } from "./site";

export { expect };

const CHAT_APP = readFileSync(new URL("../pages/chat.js", import.meta.url));

export const test = base.extend({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this.
  collector: [async ({}, use) => serving(await startCollector(), use), { scope: "worker" }],
  // biome-ignore lint/correctness/noEmptyPattern: as above.
  site: async ({}, use) => serving(await startSite(), use),
  // biome-ignore lint/correctness/noEmptyPattern: as above.
  otherSite: async ({}, use) => serving(await startSite(), use),

  /** A chat page with the script tag, on a site whose `/ask` gives the usual reply. */
  chat: async ({ page, site, collector }, use) => {
    const app = randomUUID();
    const stored = async () =>
      (await collector.api(`turns?order=asc&limit=1000&where=app:${app}`)).turns;
    site.on("/ask", play(usualReply()));
    site.file("/chat.js", "text/javascript", CHAT_APP);

    const chat = {
      app,
      stored,
      /** `behaviour` overrides parts of the page's `app` object, and `tag` adds attributes. */
      async open(
        behaviour = {},
        { tag = "", src = `${collector.url}/tokenglass.js`, headers } = {},
      ) {
        const html = `<!doctype html><title>Chat</title><link rel="icon" href="data:,">
          <script nonce="n" src="${src}" data-app="${app}" ${tag}></script>
          <form><input aria-label="Message"><button>Send</button></form>
          <main></main>
          <script nonce="n" src="/chat.js"></script>`;
        site.file("/", "text/html", html, headers);
        await page.goto(site.url);
        await page.evaluate((overrides) => void Object.assign(app, overrides), behaviour);
      },
      async send(text = "Tell me something") {
        await page.locator("input").fill(text);
        await page.keyboard.press("Enter");
      },
      /** Waits until the collector has `count` turns, and returns the last in full. */
      async turn(count = 1) {
        await expect.poll(stored, { timeout: 15_000, intervals: [100] }).toHaveLength(count);
        return collector.api(`turns/${(await stored()).at(-1).id}`);
      },
      /** Opens the page, sends a message and returns its turn. */
      async measure(...how) {
        await chat.open(...how);
        await chat.send();
        return chat.turn();
      },
    };
    await use(chat);
    expect(await page.evaluate(() => window.faults ?? []).catch(() => [])).toEqual([]);
  },
});

async function serving(server, use) {
  await use(server);
  await server.stop();
}

export const phasesOf = ({ metrics }) =>
  Object.fromEntries(Object.entries(metrics).filter(([name]) => name.startsWith("phase.")));

export function expectPhasesToAddUp(turn) {
  const sum = Object.values(phasesOf(turn)).reduce((a, b) => a + b, 0);
  expect(sum).toBeCloseTo(turn.metrics["ttft.visible"], 2);
}

/** A planted delay is never cut short by much, but a busy machine can stretch it. */
export function expectAbout(measured, planted) {
  expect(measured).toBeGreaterThan(planted - 45);
  expect(measured).toBeLessThan(planted + 150);
}

/** The delay shows in `phase`, and no other phase comes near it. */
export function expectDelayOnlyIn(turn, phase, planted = 300) {
  const { [phase]: delayed, ...others } = phasesOf(turn);
  expectAbout(delayed, planted);
  expect(Object.entries(others).filter(([, ms]) => ms > planted / 2)).toEqual([]);
  expectPhasesToAddUp(turn);
}
