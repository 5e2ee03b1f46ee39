import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { type Surroundings, startProgram } from "./program";

const target =
  process.env.CARGO_TARGET_DIR ?? fileURLToPath(new URL("../../../target", import.meta.url));
export const BINARY = process.env.TOKENGLASS_BIN ?? join(target, "debug/tokenglass");

/** Runs a command that listens, on a free port. */
export function startTokenglass(args: string[], surroundings?: Surroundings) {
  return startProgram([BINARY, ...args, "--listen", "127.0.0.1:0"], "Listening", surroundings);
}

/** Runs `tokenglass serve` or `demo` on a free port, with a data folder of its own. */
export async function startCollector({ command = "serve", config = "" } = {}) {
  const folder = mkdtempSync(join(tmpdir(), "tokenglass-"));
  writeFileSync(join(folder, "tokenglass.toml"), config);
  const { url, output, stop } = await startTokenglass([command], { cwd: folder });

  return {
    url,
    dataFolder: join(folder, "tokenglass-data"),
    output,
    async api(path) {
      const response = await fetch(`${url}/api/v1/${path}`);
      if (!response.ok) throw new Error(await response.text());
      return response.json();
    },
    async stop() {
      await stop();
      rmSync(folder, { recursive: true });
    },
  };
}
