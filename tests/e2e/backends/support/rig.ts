import { test as base, expect, type Page } from "@playwright/test";
import { marks } from "./marks";
import { lastWord, startMockModel } from "./mock-model";
import { binary, python, repository, support } from "./paths";
import { startProgram } from "./program";
import { startRelay } from "./relay";

export type Example = "fastapi" | "node";
export type Mode = "comment" | "spans";

export interface Turn {
  id: string;
  started_at: number;
  outcome: string;
  dimensions: Record<string, string>;
  metrics: Record<string, number>;
}

/** A collector of its own, and the parts that a test can chain in front of a model. */
export class Rig {
  private started: { stop(): Promise<void> }[] = [];
  private logs: (() => string)[] = [];
  collector = "";

  constructor(readonly data: string) {}

  async start() {
    const command = [binary, "serve", "--data", this.data, "--listen", "127.0.0.1:0"];
    this.collector = (await this.run(command, "Listening")).url;
  }

  async model() {
    return this.keep(await startMockModel());
  }

  async relay(upstream: string) {
    return this.keep(await startRelay(upstream));
  }

  tap(upstream: string, role: "model" | "backend") {
    const addresses = ["--upstream", upstream, "--collector", this.collector];
    const tap = process.env.TOKENGLASS_TAP_BIN ?? binary;
    return this.run(
      [tap, "tap", "--role", role, ...addresses, "--listen", "127.0.0.1:0"],
      "Listening",
    );
  }

  /** SIGUSR2 makes the example collect garbage. */
  async example(example: Example, mode: Mode, model: string) {
    const folder = `${repository}/examples/${example}`;
    const uvicorn = [python, `${support}/collect_on_signal.py`, "--port", "0"];
    const node = [process.execPath, "--expose-gc", "--import", `${support}/collect-on-signal.js`];
    const command =
      example === "fastapi"
        ? [...uvicorn, "--app-dir", folder, `by_${mode}:app`]
        : [...node, `${folder}/by-${mode}.js`];
    const program = await startProgram(command, "(?:running on|Chat at)", {
      TOKENGLASS_COLLECTOR: this.collector,
      MODEL_BASE_URL: `${model}/v1`,
      MODEL: "mock-chat",
      MODEL_API_KEY: marks.key,
      OTEL_BSP_SCHEDULE_DELAY: "100",
      PORT: "0",
    });
    return this.keep(program);
  }

  async query(path: string) {
    const response = await fetch(`${this.collector}/api/v1/${path}`);
    expect(response.status).toBe(200);
    return response.json();
  }

  /** Oldest first. */
  async turns(where?: string): Promise<Turn[]> {
    return (await this.query(`turns?order=asc${where ? `&where=${where}` : ""}`)).turns;
  }

  /** What the collector and the taps have printed. */
  log() {
    return this.logs.map((log) => log()).join("\n");
  }

  /** Last first, so that the collector is still there for the others' final spans. */
  async stop() {
    for (const part of this.started.splice(0).reverse()) await part.stop();
  }

  private async run(command: string[], announcement: string) {
    const program = await startProgram(command, announcement);
    this.logs.push(program.log);
    return this.keep(program);
  }

  private keep<Part extends { stop(): Promise<void> }>(part: Part) {
    this.started.push(part);
    return part;
  }
}

export const test = base.extend<{ rig: Rig }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from here.
  rig: async ({}, use, testInfo) => {
    const rig = new Rig(testInfo.outputPath("data"));
    await rig.start();
    await use(rig);
    await rig.stop();
  },
});

/** Retries `check` while evidence is still arriving. */
export function eventually(check: () => Promise<void>) {
  return expect(check).toPass({ timeout: 15_000, intervals: [200] });
}

/** Sends a message from the examples' page, and waits for the whole reply. */
export async function ask(page: Page) {
  const replies = page.locator("main p", { hasText: lastWord });
  const earlier = await replies.count();
  await page.getByLabel("Message").fill(`${marks.prompt}: where is it?`);
  await page.keyboard.press("Enter");
  await expect(replies).toHaveCount(earlier + 1, { timeout: 15_000 });
}

/** The same without a browser. Returns the stream as it was sent. */
export async function askDirectly(backend: string, signal?: AbortSignal) {
  const response = await fetch(`${backend}/chat`, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ prompt: marks.prompt }),
    signal,
  });
  return response.text();
}
