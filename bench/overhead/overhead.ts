// The script time that the SDK adds to a streaming page, beside web-vitals and no script at all.

import { execSync } from "node:child_process";
import { readFileSync } from "node:fs";
import type { AddressInfo } from "node:net";
import { gzipSync } from "node:zlib";
import { type Browser, chromium } from "@playwright/test";
import { SECONDS, startSite, TOKENS_PER_SECOND } from "./site";

const ROUNDS = 3;
const TARGET_PERCENT = 1;

const WEB_VITALS = readFileSync("node_modules/web-vitals/dist/web-vitals.attribution.iife.js");
const SUBJECTS = {
  "No script": "",
  "web-vitals with attribution": `${WEB_VITALS}
    for (const name of ["onCLS", "onFCP", "onINP", "onLCP", "onTTFB"]) webVitals[name](() => {});`,
  Tokenglass: readFileSync("web/sdk/dist/tokenglass.js", "utf8"),
};

interface TraceEvent {
  name: string;
  ts: number;
  tdur?: number;
  dur?: number;
  pid: number;
  tid: number;
}

/** The events under which Chromium runs any script: callbacks, and promise reactions. */
const RUNS_SCRIPT = /^(FunctionCall|RunMicrotasks)$/;

/** The processor time of the events that lie in no other, as a percentage of the stream's length. */
function percentIn(events: TraceEvent[], pattern: RegExp): number {
  let [micros, coveredUntil] = [0, 0];
  for (const { ts, dur = 0, tdur = 0 } of events.filter(({ name }) => pattern.test(name))) {
    if (ts < coveredUntil) continue;
    coveredUntil = ts + dur;
    micros += tdur;
  }
  return micros / (SECONDS * 10_000);
}

/** Streams one reply, and returns the main thread's share in script and in all tasks. */
async function measure(browser: Browser, script: string): Promise<[number, number]> {
  let beacons = 0;
  const site = await startSite(script, () => beacons++);
  const page = await browser.newPage();
  await page.goto(`http://127.0.0.1:${(site.address() as AddressInfo).port}/`);
  await page.locator("input").fill("Hello");

  const categories = ["devtools.timeline", "disabled-by-default-devtools.timeline", "v8.execute"];
  await browser.startTracing(page, { categories });
  await page.keyboard.press("Enter");
  // The report is made after the stream, and belongs in the figure.
  await new Promise((resolve) => setTimeout(resolve, (SECONDS + 1.5) * 1000));
  const all: TraceEvent[] = JSON.parse(`${await browser.stopTracing()}`).traceEvents;
  if ((await page.title()) !== "done" || beacons !== Number(script === SUBJECTS.Tokenglass)) {
    throw new Error("the reply did not finish, or was not measured");
  }
  await page.close();
  site.close();

  const main = all.find(({ name }) => name === "Layout");
  const events = all.filter(({ pid, tid }) => pid === main?.pid && tid === main.tid);
  events.sort((a, b) => a.ts - b.ts);
  return [percentIn(events, RUNS_SCRIPT), percentIn(events, /^RunTask$/)];
}

const median = (values: number[]): number =>
  values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;

const executablePath = process.env.CHROMIUM ?? `${execSync("command -v chromium")}`.trim();
const browser = await chromium.launch({ executablePath });
const runs = Object.entries(SUBJECTS).map(([name, script]) => ({
  name,
  script,
  shares: [] as [number, number][],
}));
for (let round = 0; round < ROUNDS; round++) {
  for (const run of runs) run.shares.push(await measure(browser, run.script));
}
await browser.close();

console.log(`Main thread at ${TOKENS_PER_SECOND} tokens a second; median of ${ROUNDS} rounds.\n`);
console.log(
  "| Page with | Gzipped | Script | Script added | All tasks |\n|---|---:|---:|---:|---:|",
);
let [baseline, added] = [0, 0];
for (const { name, script, shares } of runs) {
  const inScript = median(shares.map(([share]) => share));
  baseline ||= inScript;
  added = inScript - baseline;
  const percents = [inScript, added, median(shares.map(([, share]) => share))];
  const size = script && `${(gzipSync(script).length / 1000).toFixed(2)} kB`;
  console.log(`| ${name} | ${size} | ${percents.map((one) => `${one.toFixed(2)}%`).join(" | ")} |`);
}
console.log(`\nUnder ${TARGET_PERCENT}% added: ${added < TARGET_PERCENT ? "met" : "MISSED"}`);
process.exitCode = Number(added >= TARGET_PERCENT);
