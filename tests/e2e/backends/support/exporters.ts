import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { type Attributes, SpanStatusCode } from "@opentelemetry/api";
import { OTLPTraceExporter as Grpc } from "@opentelemetry/exporter-trace-otlp-grpc";
import { OTLPTraceExporter as Json } from "@opentelemetry/exporter-trace-otlp-http";
import { OTLPTraceExporter as Protobuf } from "@opentelemetry/exporter-trace-otlp-proto";
import { resourceFromAttributes } from "@opentelemetry/resources";
import { BatchSpanProcessor, NodeTracerProvider } from "@opentelemetry/sdk-trace-node";
import { python, support } from "./paths";

const nodeExporters = { protobuf: Protobuf, json: Json, grpc: Grpc };

interface Export {
  app: string;
  transport: keyof typeof nodeExporters;
  compression: string;
  /** Set on the span, its event, its link and the resource. */
  attributes: Attributes;
  error?: string;
}

/** Exports an `llm` span of one second. Rejects unless the exporter reports success. */
export async function exportFromNode(collector: string, turn: Export) {
  const { app, transport, compression, attributes, error } = turn;
  const url = transport === "grpc" ? collector : `${collector}/v1/traces`;
  const provider = new NodeTracerProvider({
    resource: resourceFromAttributes({ ...attributes, "service.name": app }),
    spanProcessors: [new BatchSpanProcessor(new nodeExporters[transport]({ url, compression }))],
  });
  const startTime = Date.now() - 1000;
  const span = provider.getTracer("test").startSpan("llm", { startTime, attributes });
  span.addEvent("gen_ai.choice", attributes).addLink({ context: span.spanContext(), attributes });
  if (error) {
    span.recordException(new Error(error));
    span.setStatus({ code: SpanStatusCode.ERROR, message: error });
  }
  span.end(startTime + 1000);
  await provider.forceFlush();
  await provider.shutdown();
}

/** Exports such a span over every route, and says for each route's app whether that succeeded. */
export async function exportFromPython(collector: string, attributes: Attributes) {
  const args = [`${support}/export_spans.py`, collector, JSON.stringify(attributes)];
  const { stdout, stderr } = await promisify(execFile)(python, args, { env: {} });
  return { delivered: JSON.parse(stdout) as Record<string, boolean>, complaints: stderr };
}
