import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect } from "@playwright/test";
import { BINARY } from "./collector";

/** Starts `tokenglass probe` in `folder`. Its result is the record, which is then removed. */
export function startProbe(folder: string, args: string[]) {
  const [out, scratch] = [join(folder, "run.jsonl"), join(folder, "tmp")];
  mkdirSync(scratch, { recursive: true });
  const env = { ...process.env, TMPDIR: scratch };
  const child = spawn(BINARY, ["probe", ...args, "--out", out, "--interval", "0"], { env });
  const ended = Promise.all([once(child, "close"), text(child.stderr), text(child.stdout)]);
  const result = ended.then(([[status], stderr, stdout]) => {
    const file = existsSync(out) ? readFileSync(out, "utf8") : "";
    const [run, ...rounds] = file.split("\n").flatMap((line) => (line ? JSON.parse(line) : []));
    rmSync(out, { force: true });
    expect(readdirSync(scratch), "temporary profiles").toEqual([]);
    return { status, stderr, stdout, file, run, rounds };
  });
  return { child, result };
}
