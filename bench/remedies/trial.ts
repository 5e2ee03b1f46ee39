// What every trial does: start servers, probe them, and compare the runs.

import { execFile } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import type { Server } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { promisify } from "node:util";
import { startProgram } from "../../tests/e2e/support/program";
import { quantile } from "../quantile";

const BINARY = process.env.TOKENGLASS_BIN ?? "tokenglass";
const execute = promisify(execFile);

export interface Round {
  kind: "cold" | "warm";
  ok: boolean;
  metrics: Record<string, number>;
}

export interface Run {
  name: string;
  file: string;
  all: Round[];
  /** Those that succeeded. */
  warm: Round[];
}

export const valuesOf = (rounds: Round[], metric: string): number[] =>
  rounds.flatMap(({ metrics }) => metrics[metric] ?? []);

export const rounded = (value: number): number =>
  Number(value.toFixed(Math.abs(value) < 10 ? 3 : 0));

interface Compared {
  metric: string;
  verdict: string;
}

export class Trial {
  hasMissed = false;
  /** Keeps the probe's files and the full comparisons. */
  readonly folder: string;
  readonly #rounds?: number;
  readonly #stops: (() => unknown)[] = [];

  constructor(name: string, rounds?: number) {
    this.folder = join("target/bench-remedies", name);
    this.#rounds = rounds;
    rmSync(this.folder, { recursive: true, force: true });
    mkdirSync(this.folder, { recursive: true });
  }

  async start(...args: string[]): Promise<string> {
    const { url, stop } = await startProgram(
      [BINARY, ...args, "--listen", "127.0.0.1:0"],
      "Listening",
    );
    this.#stops.push(stop);
    return url;
  }

  startDemo(name = "data"): Promise<string> {
    return this.start("demo", "--data", join(this.folder, name));
  }

  async listen(server: Server): Promise<string> {
    await once(server.listen(0, "127.0.0.1"), "listening");
    this.#stops.push(() => server.close().closeAllConnections());
    return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  }

  /** Records SSML with a synthetic voice, as the agent's detector takes no tone for speech. */
  async record(speech: string): Promise<string> {
    const file = join(this.folder, "question.wav");
    await execute("espeak-ng", ["-m", "-w", file, speech]);
    return file;
  }

  async probe(name: string, rounds: number, ...args: string[]): Promise<Run> {
    const file = join(this.folder, `${name.replace(/\W+/g, "-")}.jsonl`);
    await execute(BINARY, [
      "probe",
      ...args,
      "--rounds",
      `${this.#rounds ?? rounds}`,
      "--out",
      file,
    ]);
    const all: Round[] = readFileSync(file, "utf8")
      .trim()
      .split("\n")
      .slice(1)
      .map((line) => JSON.parse(line));
    return { name, file, all, warm: all.filter(({ kind, ok }) => ok && kind === "warm") };
  }

  probeVoice(
    name: string,
    rounds: number,
    page: string,
    audio: string,
    button: string,
  ): Promise<Run> {
    return this.probe(
      name,
      rounds,
      "voice",
      page,
      "--audio",
      audio,
      "--start",
      button,
      "--settle",
      "500ms",
    );
  }

  /** Prints quantiles of the warm rounds, with the verdict of `tokenglass compare` on the medians. */
  async compare(off: Run, on: Run, metrics: string[], tail = 90): Promise<void> {
    const print = async (...flags: string[]) =>
      (await execute(BINARY, ["compare", off.file, on.file, ...flags])).stdout;
    writeFileSync(on.file.replace(/jsonl$/, "txt"), await print());
    const compared: Compared[] = JSON.parse(await print("--json")).changes;
    const figures = ({ warm }: Run, metric: string) =>
      [50, tail].map((percent) => rounded(quantile(valuesOf(warm, metric), percent))).join(" / ");
    const row = (metric: string) => ({
      [`${off.name}, P50 / P${tail}`]: figures(off, metric),
      [on.name]: figures(on, metric),
      compare: compared.find((own) => own.metric === metric)?.verdict ?? "not measured",
    });
    console.table(Object.fromEntries(metrics.map((metric) => [metric, row(metric)])));
    for (const { name, all } of [off, on]) {
      const failed = all.filter(({ ok }) => !ok).length;
      if (failed) console.log(`${name}: ${failed} of ${all.length} rounds failed`);
    }
  }

  /** The target is that `on` is at most `share` of `off`. */
  expectCut(what: string, off: number, on: number, share: number): void {
    const change = `${rounded(off)} to ${rounded(on)}, ${Math.round(100 * (on / off - 1))}%`;
    this.expect(on <= off * share, `${what} falls by ${Math.round(100 * (1 - share))}%: ${change}`);
  }

  expect(isMet: boolean, target: string): void {
    console.log(isMet ? "met   " : "MISSED", target);
    this.hasMissed ||= !isMet;
  }

  async end(): Promise<void> {
    for (const stop of this.#stops.toReversed()) await stop();
  }
}
