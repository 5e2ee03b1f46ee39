// Reports the model call, garbage collection and cold starts as OpenTelemetry spans.

import { randomUUID } from "node:crypto";
import { OpenTelemetry } from "@ai-sdk/otel";
import { OTLPTraceExporter } from "@opentelemetry/exporter-trace-otlp-proto";
import { resourceFromAttributes } from "@opentelemetry/resources";
import { BatchSpanProcessor, NodeTracerProvider } from "@opentelemetry/sdk-trace-node";
import { registerTelemetry } from "ai";
import { appName, collector, createModel, serve, streamReply } from "./chat.js";
import { fetchInTrace, traceTurn } from "./trace-turn.js";

const exporter = new OTLPTraceExporter({ url: `${collector}/v1/traces` });
new NodeTracerProvider({
  resource: resourceFromAttributes({
    "service.name": appName,
    "service.instance.id": randomUUID(),
  }),
  spanProcessors: [new BatchSpanProcessor(exporter)],
}).register();
registerTelemetry(new OpenTelemetry());

const model = createModel(fetchInTrace);
// The collector would drop prompts and replies, but they need not travel at all.
const telemetry = { recordInputs: false, recordOutputs: false };

serve((request, response) =>
  traceTurn(request, response, () => streamReply(request, response, { model, telemetry })),
);
