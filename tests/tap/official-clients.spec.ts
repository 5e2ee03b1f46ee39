import { buffer } from "node:stream/consumers";
import Anthropic from "@anthropic-ai/sdk";
import { test as base, expect } from "@playwright/test";
import OpenAI from "openai";
import { startCollector, startTokenglass } from "../e2e/support/collector";
import { type Bodies, startVendor } from "./vendor";

type Demo = Awaited<ReturnType<typeof startCollector>>;

const test = base.extend<object, { demo: Demo }>({
  demo: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this.
    async ({}, use) => {
      const demo = await startCollector({ command: "demo" });
      await use(demo);
      await demo.stop();
    },
    { scope: "worker" },
  ],
});

const messages = [{ role: "user" as const, content: "Wie geht's? 中🙂" }];
const question = { model: "any", messages };

/** Each streams one reply through the tap at `url`, and returns its text. */
const CLIENTS: Record<string, (url: string, fetcher: typeof fetch) => Promise<string | null>> = {
  openai: (url, fetch) =>
    new OpenAI({ baseURL: `${url}/v1`, apiKey: "test", fetch }).chat.completions
      .stream({ ...question, stream_options: { include_usage: true } })
      .finalContent(),
  anthropic: (url, fetch) =>
    new Anthropic({ baseURL: url, apiKey: "test", authToken: null, fetch }).messages
      .stream({ ...question, max_tokens: 500 })
      .finalText(),
};

function recordingFetch(exchanges: Promise<Bodies>[]): typeof fetch {
  return async (url, init) => {
    const reply = await fetch(url, init);
    const request = Buffer.from(init?.body as string);
    const copy = reply.clone().body as ReadableStream;
    exchanges.push(buffer(copy).then((response) => ({ request, response })));
    return reply;
  };
}

for (const [name, ask] of Object.entries(CLIENTS)) {
  test(`the ${name} client retries and streams through the tap, byte for byte`, async ({
    demo,
  }) => {
    const certificate = test.info().outputPath("vendor.pem");
    const vendor = await startVendor(`${demo.url}/demo/model`, certificate);
    const tap = await startTokenglass(
      ["tap", "--upstream", vendor.url, "--collector", demo.url, "--app", name],
      { env: { SSL_CERT_FILE: certificate } },
    );
    try {
      const seen: Promise<Bodies>[] = [];
      expect(await ask(tap.url, recordingFetch(seen))).toMatch(/^This reply comes .* grows\.$/s);
      expect(vendor.exchanges).toHaveLength(2);
      expect(await Promise.all(seen)).toEqual(vendor.exchanges);
      const metrics = await fetch(`${tap.url}/_tokenglass/metrics`);
      expect(await metrics.text()).toContain("tokenglass_tap_calls_total 2\n");
    } finally {
      await tap.stop();
      vendor.stop();
    }
  });
}
