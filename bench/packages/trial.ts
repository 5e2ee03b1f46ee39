// What the trials share: the installed packages, and one turn from a key press to the dashboard.

import { execFile } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import { test as base, expect, type Page } from "@playwright/test";
import { type Surroundings, startProgram } from "../../tests/e2e/support/program";
import { play, usualReply } from "../../tests/e2e/support/replies";
import { startSite } from "../../tests/e2e/support/site";

export const PACKAGES = process.env.PACKAGES ?? "";
export const REPOSITORY = resolve(import.meta.dirname, "../..");
export const ARCHIVE = `${PACKAGES}/archive`;
export const PATH = `${ARCHIVE}:${PACKAGES}/tools/bin:${process.env.PATH}`;
export const TOKEN = "a-token-for-this-trial";

const PREFILL_MS = 300;

export const read = (path: string) => readFileSync(path, "utf8");

export const run = ([program = "", ...args]: string[], { cwd, env }: Surroundings = {}) =>
  promisify(execFile)(program, args, { cwd, env: { ...process.env, PATH, ...env } });

/** Puts a trial's own paths and ports in a file's place. Each must be there. */
export function replacing(text: string, changes: Record<string, string>) {
  for (const [old, own] of Object.entries(changes)) {
    expect(text).toContain(old);
    text = text.replaceAll(old, own);
  }
  return text;
}

type Keep = <Server extends { stop(): unknown }>(server: Server) => Server;

export const test = base.extend<{
  folder: string;
  /** Stops a server when the test ends. */
  keep: Keep;
  site: Awaited<ReturnType<typeof startSite>>;
  /** Starts a collector's command line in an empty folder. */
  start: (command: string[], env?: Record<string, string>) => Promise<string>;
}>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from here.
  folder: async ({}, use) => {
    const folder = mkdtempSync(join(tmpdir(), "tokenglass-"));
    await use(folder);
    rmSync(folder, { recursive: true });
  },
  keep: async ({ folder: _outlivesTheServers }, use) => {
    const servers: { stop(): unknown }[] = [];
    await use((server) => {
      servers.unshift(server);
      return server;
    });
    for (const server of servers) await server.stop();
  },
  site: async ({ keep }, use) => use(keep(await startSite())),
  start: ({ folder, keep }, use) =>
    use(async (command, env) => {
      const surroundings = { cwd: folder, env: { PATH, ...env } };
      return keep(await startProgram(command, "Listening", surroundings)).url;
    }),
});

/** Serves a chat page whose script tag names `collector`. */
export function serveChat(site: Awaited<ReturnType<typeof startSite>>, collector: string) {
  const html = read(`${REPOSITORY}/examples/chat.html`);
  site.file("/", "text/html", replacing(html, { COLLECTOR: collector, APP_NAME: "trial" }));
  site.on("/chat", play(usualReply(PREFILL_MS)));
  return site.url;
}

/** Sends a message, and waits until its beacon is accepted. */
export async function ask(page: Page, chat: string) {
  await page.goto(chat);
  await page.getByLabel("Message").fill("Hello");
  const beacon = page.waitForResponse("**/v1/beacons");
  await page.keyboard.press("Enter");
  expect((await beacon).status()).toBe(202);
}

/** Opens the one turn in the dashboard. */
export async function expectTurnShown(page: Page, collector: string, token?: string) {
  await page.goto(`${collector}/turns?where=source:user`);
  if (token) {
    await page.getByLabel("Token", { exact: true }).fill(token);
    await page.keyboard.press("Enter");
  }
  await page.locator("tr[data-turn] a").first().click();
  const wait = await page.locator('[data-metric="ttft.visible"][data-ms]').getAttribute("data-ms");
  expect(Number(wait)).toBeGreaterThan(PREFILL_MS - 50);
}
