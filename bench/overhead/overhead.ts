// The script time that the SDK adds to a streaming page, beside web-vitals and an empty frame loop.

import { execSync } from "node:child_process";
import { readFileSync } from "node:fs";
import type { AddressInfo } from "node:net";
import { parseArgs } from "node:util";
import { gzipSync } from "node:zlib";
import { type Browser, chromium } from "@playwright/test";
import { quantile } from "../quantile";
import { SECONDS, startSite, TOKENS_PER_SECOND } from "./site";

const { values: args } = parseArgs({ options: { "no-peers": { type: "boolean" } } });

const ROUNDS = 5;
const TARGET_PERCENT = 1;
const COLUMNS = ["Own code", "With its calls", "All scripts", "All tasks"];

const WEB_VITALS = readFileSync("node_modules/web-vitals/dist/web-vitals.attribution.iife.js");
const PEERS = {
  "web-vitals with attribution": `${WEB_VITALS}
    for (const name of ["onCLS", "onFCP", "onINP", "onLCP", "onTTFB"]) webVitals[name](() => {});`,
  "An empty frame loop": "const loop = () => requestAnimationFrame(loop); onkeyup = loop;",
};
const SUBJECTS = {
  "No script": "",
  ...(!args["no-peers"] && PEERS),
  Tokenglass: readFileSync("web/sdk/dist/tokenglass.js", "utf8"),
};

interface ProfileNode {
  id: number;
  callFrame: { url: string; functionName: string };
  hitCount?: number;
  children?: number[];
}

/** Samples taken in the subject's code, with or without the browser's functions that it called. */
function samplesInSubject(nodes: ProfileNode[], withCalls: boolean): number {
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const count = (node: ProfileNode | undefined, callerIsSubject: boolean): number => {
    if (!node) return 0;
    const { url } = node.callFrame;
    const isSubject = url ? url.endsWith("/subject.js") : callerIsSubject && withCalls;
    const below = (node.children ?? []).map((id) => count(byId.get(id), isSubject));
    return below.reduce((a, b) => a + b, isSubject ? (node.hitCount ?? 0) : 0);
  };
  return count(nodes[0], false);
}

/** Samples in any script, the page's own too, and in what it called. The rest are "(idle)" and the like. */
const samplesInScripts = (nodes: ProfileNode[]): number =>
  nodes
    .filter(({ callFrame }) => !callFrame.functionName.startsWith("("))
    .reduce((total, { hitCount = 0 }) => total + hitCount, 0);

/** Streams one reply, and returns the main thread's share under each of COLUMNS. */
async function measure(browser: Browser, script: string): Promise<number[]> {
  let beacons = 0;
  const site = await startSite(script, () => beacons++);
  const page = await browser.newPage();
  await page.goto(`http://127.0.0.1:${(site.address() as AddressInfo).port}/`);
  await page.locator("input").fill("Hello");

  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Profiler.enable");
  await devtools.send("Profiler.start");
  await devtools.send("Performance.enable", { timeDomain: "threadTicks" });
  await page.keyboard.press("Enter");
  // The report is made after the stream, and belongs in the figure.
  await new Promise((resolve) => setTimeout(resolve, (SECONDS + 1) * 1000));
  const { metrics } = await devtools.send("Performance.getMetrics");
  const { profile } = await devtools.send("Profiler.stop");
  if ((await page.title()) !== "done" || beacons !== Number(script === SUBJECTS.Tokenglass)) {
    throw new Error("the reply did not finish, or was not measured");
  }
  await page.close();
  site.close();

  const secondsPerSample =
    (profile.endTime - profile.startTime) / 1e6 / (profile.samples?.length ?? 0);
  const inScripts = [
    samplesInSubject(profile.nodes, false),
    samplesInSubject(profile.nodes, true),
    samplesInScripts(profile.nodes),
  ].map((samples) => samples * secondsPerSample);
  const inTasks = metrics.find(({ name }) => name === "TaskDuration")?.value ?? Number.NaN;
  return [...inScripts, inTasks].map((seconds) => (100 * seconds) / SECONDS);
}

const executablePath = process.env.CHROMIUM ?? `${execSync("command -v chromium")}`.trim();
const browser = await chromium.launch({ executablePath });
const runs = Object.entries(SUBJECTS).map(([name, script]) => ({
  name,
  script,
  shares: [] as number[][],
}));
for (let round = 0; round < ROUNDS; round++) {
  for (const run of runs) run.shares.push(await measure(browser, run.script));
}
await browser.close();

const rows = runs.map(({ name, script, shares }) => ({
  name,
  size: script && `${(gzipSync(script).length / 1000).toFixed(2)} kB`,
  medians: COLUMNS.map((_, column) =>
    quantile(
      shares.map((row) => row[column] ?? Number.NaN),
      50,
    ),
  ),
}));
const percent = (share: number): string => `${share.toFixed(2)}%`;

console.log(`Main thread at ${TOKENS_PER_SECOND} tokens a second; median of ${ROUNDS} rounds.\n`);
console.log(`| Page with | Gzipped | ${COLUMNS.join(" | ")} |\n|---|${"---:|".repeat(5)}`);
for (const { name, size, medians } of rows) {
  console.log(`| ${name} | ${size} | ${medians.map(percent).join(" | ")} |`);
}

// "With its calls" holds work that the page does without the SDK too, such as its own reads.
const [own = Number.NaN, , scriptsWith = Number.NaN] = rows.at(-1)?.medians ?? [];
const [, , scriptsWithout = Number.NaN] = rows[0]?.medians ?? [];
for (const [name, share] of Object.entries({
  "own code": own,
  "added to all scripts": scriptsWith - scriptsWithout,
})) {
  const isMet = share < TARGET_PERCENT;
  console.log(`${isMet ? "met   " : "MISSED"} ${name} under ${TARGET_PERCENT}%: ${percent(share)}`);
  if (!isMet) process.exitCode = 1;
}
