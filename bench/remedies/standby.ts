// The tap with and without a standby, before simulated vendors.

import { once } from "node:events";
import { createServer } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { quantile } from "../quantile";
import { type Run, rounded, type Trial, valuesOf } from "./trial";

const CALLS_PER_SECOND = 10;
const SPELL_SECONDS = 60;
const USUAL_MS = 300;
/** The standby is the second choice. */
const STANDBY_MS = 400;
const SLOW_MS = 2500;
const OVERLOADED_CALLS_PER_SECOND = 9;
const SWITCH_TARGET_MS = 200;

/** The wait for a call's first token, or the status that refuses it. */
type Behaviour = () => number | { status: number };

function vendor(behaviour: Behaviour) {
  return createServer(async (request, response) => {
    request.resume();
    const wait = behaviour();
    if (typeof wait !== "number") return response.writeHead(wait.status).end();
    response.writeHead(200, { "content-type": "text/event-stream" }).flushHeaders();
    await sleep(wait);
    const choices = [{ delta: { content: "Simulated" }, finish_reason: "stop" }];
    return response.end(`data: ${JSON.stringify({ choices })}\n\ndata: [DONE]\n\n`);
  });
}

/** Admits calls in order, a little more slowly than they come. */
function overloaded(): Behaviour {
  let freeAt = 0;
  return () => {
    const queued = Math.max(0, freeAt - performance.now());
    freeAt = performance.now() + queued + 1000 / OVERLOADED_CALLS_PER_SECOND;
    return queued + USUAL_MS;
  };
}

async function ask(tap: string): Promise<void> {
  const response = await fetch(`${tap}/v1/chat/completions`, {
    method: "POST",
    body: '{"stream":true}',
  });
  await response.text();
  if (!response.ok) throw new Error(`the tap answered ${response.status}`);
}

export async function failover(trial: Trial): Promise<void> {
  const collector = await trial.start("serve", "--data", trial.folder);
  const standby = await trial.listen(vendor(() => STANDBY_MS));

  /** The run is the whole spell, from its first call, so the time to notice it counts. */
  async function measure(name: string, spell: Behaviour, ...flags: string[]): Promise<Run> {
    let behaviour: Behaviour = () => USUAL_MS;
    const primary = await trial.listen(vendor(() => behaviour()));
    const tap = await trial.start("tap", "--upstream", primary, "--collector", collector, ...flags);
    await Promise.all(Array.from({ length: 20 }, () => ask(tap)));
    behaviour = spell;
    const load = ["--model", "simulated", "--prompt", "Hello", "--rate", `${CALLS_PER_SECOND}`];
    return trial.probe(name, CALLS_PER_SECOND * SPELL_SECONDS, "api", `${tap}/v1`, ...load);
  }
  const runs = await Promise.all([
    measure("overloaded, off", overloaded()),
    measure("overloaded, 50%", overloaded(), "--standby", standby),
    measure("slow, off", () => SLOW_MS),
    measure("slow, 50%", () => SLOW_MS, "--standby", standby),
    measure("slow, 100%", () => SLOW_MS, "--standby", standby, "--standby-share", "100"),
  ]);

  // Cold rounds count too: the slowest calls are the ones that had to open more connections.
  const p95 = ({ all }: Run) =>
    quantile(
      all.map(({ metrics }) => metrics["ttft.request"] ?? Number.POSITIVE_INFINITY),
      95,
    );
  for (const [off, on] of [
    [runs[0], runs[1]],
    [runs[2], runs[3]],
    [runs[2], runs[4]],
  ] as const) {
    await trial.compare(off, on, ["ttft.request"], 95);
    const [before, after] = [off, on].map(({ all }) => {
      const waits = valuesOf(all, "ttft.request");
      return rounded(waits.reduce((sum, wait) => sum + wait, 0) / waits.length);
    });
    console.log(`The mean of all rounds goes from ${before} to ${after}`);
    trial.expectCut(`${on.name}: P95 of all rounds`, p95(off), p95(on), 0.5);
  }
}

/** From the client's request to its arrival at the standby, where the primary refuses at once. */
export async function switchTime(trial: Trial): Promise<void> {
  const collector = await trial.start("serve", "--data", trial.folder);
  let arrivedAt = 0;
  const standby = await trial.listen(
    vendor(() => {
      arrivedAt = performance.now();
      return 0;
    }),
  );

  for (const refusal of [429, 503, "a refused connection"] as const) {
    const primary = vendor(() => ({ status: Number(refusal) }));
    const upstream = await trial.listen(primary);
    const tap = await trial.start(
      "tap",
      "--upstream",
      upstream,
      "--standby",
      standby,
      "--collector",
      collector,
    );
    if (typeof refusal === "string") await once(primary.close(), "close");
    const times = [];
    for (let call = 0; call < 100; call++) {
      const sentAt = performance.now();
      await ask(tap);
      times.push(arrivedAt - sentAt);
    }
    const [median, longest] = [quantile(times, 50), quantile(times, 100)];
    const figures = `median ${rounded(median)} ms, longest ${rounded(longest)} ms`;
    trial.expect(
      longest <= SWITCH_TARGET_MS,
      `a switch after ${refusal} takes at most ${SWITCH_TARGET_MS} ms: ${figures}`,
    );
  }
}
