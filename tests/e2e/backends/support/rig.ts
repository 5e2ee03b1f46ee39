import { test as base, expect, type Page } from "@playwright/test";
import { startCollector, startTokenglass } from "../../support/collector";
import { startProgram } from "../../support/program";
import { marks } from "./marks";
import { lastWord, startMockModel } from "./mock-model";
import { python, repository, support } from "./paths";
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

interface Part {
  stop(): unknown;
}

/** A collector of its own, and the parts that a test can chain in front of a model. */
export class Rig {
  private parts: Part[] = [];
  private taps: { output(): string }[] = [];

  constructor(readonly collector: Awaited<ReturnType<typeof startCollector>>) {}

  async model() {
    return this.keep(await startMockModel());
  }

  async relay(upstream: string) {
    return this.keep(await startRelay(upstream));
  }

  async tap(upstream: string, role: "model" | "backend") {
    const addresses = ["--upstream", upstream, "--collector", this.collector.url];
    const tap = await startTokenglass(["tap", "--role", role, ...addresses]);
    this.taps.push(tap);
    return this.keep(tap);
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
    const env = {
      TOKENGLASS_COLLECTOR: this.collector.url,
      MODEL_BASE_URL: `${model}/v1`,
      MODEL: "mock-chat",
      MODEL_API_KEY: marks.key,
      OTEL_BSP_SCHEDULE_DELAY: "100",
      PORT: "0",
    };
    return this.keep(await startProgram(command, "(?:running on|Chat at)", { env }));
  }

  /** Oldest first. */
  async turns(where?: string): Promise<Turn[]> {
    return (await this.collector.api(`turns?order=asc${where ? `&where=${where}` : ""}`)).turns;
  }

  /** What the collector and the taps have printed. */
  log() {
    return [this.collector, ...this.taps].map((program) => program.output()).join("\n");
  }

  /** Stops all but the collector, which takes their last spans. */
  async stopParts() {
    for (const part of this.parts.splice(0).reverse()) await part.stop();
  }

  private keep<Kept extends Part>(part: Kept) {
    this.parts.push(part);
    return part;
  }
}

export const test = base.extend<{ rig: Rig }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from here.
  rig: async ({}, use) => {
    const rig = new Rig(await startCollector());
    await use(rig);
    await rig.stopParts();
    await rig.collector.stop();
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
