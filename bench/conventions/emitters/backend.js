// The part of a Node backend that is the same under every version of the AI SDK.

import { SpanKind } from "@opentelemetry/api";
import { OTLPTraceExporter } from "@opentelemetry/exporter-trace-otlp-http";
import { resourceFromAttributes } from "@opentelemetry/resources";
import { BatchSpanProcessor, NodeTracerProvider } from "@opentelemetry/sdk-trace-node";

const tracing = new NodeTracerProvider({
  // No detectors, so that nothing about the capturing machine reaches a fixture.
  resource: resourceFromAttributes({ "service.name": "shop", "service.version": "1.4.0" }),
  // The flush after the turn is then the only export.
  spanProcessors: [
    new BatchSpanProcessor(new OTLPTraceExporter(), { scheduledDelayMillis: 60_000 }),
  ],
});
tracing.register();

export const vendor = {
  name: "simulated",
  baseURL: process.env.OPENAI_BASE_URL,
  apiKey: process.env.OPENAI_API_KEY,
  includeUsage: true,
};

export async function serveOneTurn(streamText) {
  const tracer = tracing.getTracer("shop");
  await tracer.startActiveSpan("POST /chat", { kind: SpanKind.SERVER }, async (span) => {
    await streamText(process.env.PROMPT).consumeStream();
    span.end();
  });
  await tracing.shutdown();
}
