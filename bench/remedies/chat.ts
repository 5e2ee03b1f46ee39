// The pacer and the warm-up, on the demo's chat page.

import { createServer, request as forward } from "node:http";
import type { Socket } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { quantile } from "../quantile";
import { type Run, rounded, type Trial, valuesOf } from "./trial";

const FRAME_MS = 1000 / 60;
/** DNS, TCP and TLS 1.3, at 50 ms each. */
const HANDSHAKE_MS = 150;

const probe = (trial: Trial, name: string, rounds: number, url: string, ...more: string[]) =>
  trial.probe(name, rounds, "page", url, "--prompt", "Why is the sky blue?", ...more);

export async function pacer(trial: Trial): Promise<void> {
  const page = `${await trial.startDemo()}/demo/?faults=heavy-markdown`;
  // One after the other, as this page needs the processor.
  const off = await probe(trial, "off", 21, page);
  const on = await probe(trial, "on", 21, `${page}&remedies=pacer`);
  const costs = ["paint_gap.p95", "render_lag.max", "ttft.visible"];
  await trial.compare(
    off,
    on,
    ["jank.ratio", "jank.count", "fps.mean", "long_task.total", ...costs],
    95,
  );

  const jank = ({ warm }: Run) => quantile(valuesOf(warm, "jank.ratio"), 95);
  trial.expectCut("P95 of jank.ratio", jank(off), jank(on), 0.2);
  // From its arrival, which leaves out the model's random wait.
  const showing = ({ warm }: Run) =>
    quantile(
      warm.map(({ metrics }) => Number(metrics["ttft.visible"]) - Number(metrics["ttft.callback"])),
      50,
    );
  const delay = showing(on) - showing(off);
  trial.expect(
    delay <= FRAME_MS,
    `the median first token is at most a frame later: ${rounded(delay)} ms`,
  );
}

export async function bursts(trial: Trial): Promise<void> {
  const page = `${await trial.startDemo()}/demo/?faults=bursty`;
  const [off, on] = await Promise.all([
    probe(trial, "off", 11, page),
    probe(trial, "on", 11, `${page}&remedies=pacer`),
  ]);
  await trial.compare(off, on, [
    "paint_gap.p95",
    "paint_gap.max",
    "render_lag.max",
    "ttft.visible",
  ]);
}

/** Makes the model seem to be on a distant origin of its own, to which no connection is open. */
function distantGateway(demo: string) {
  const shaken = new WeakSet<Socket>();
  return createServer(async (request, response) => {
    const { url = "", method, headers, socket } = request;
    if (url.startsWith("/demo/model") && !shaken.has(socket)) {
      shaken.add(socket);
      await sleep(HANDSHAKE_MS);
    }
    const onward = forward(demo + url, { method, headers }, (reply) => {
      // Only the warm-up's connection stays, so that no round profits from the page or the last round.
      const connection = method === "HEAD" ? "keep-alive" : "close";
      reply.pipe(response.writeHead(reply.statusCode ?? 502, { ...reply.headers, connection }));
    });
    request.pipe(onward.on("error", () => response.destroy()));
  });
}

export async function warmUp(trial: Trial): Promise<void> {
  const page = `${await trial.listen(distantGateway(await trial.startDemo()))}/demo/`;
  const [off, on] = await Promise.all([
    probe(trial, "off", 11, page, "--reload"),
    probe(trial, "on", 11, `${page}?remedies=warm-up`, "--reload"),
  ]);
  await trial.compare(off, on, ["ttft.visible"]);
}
