// The server span of a turn, and the trace's way to the page and to the model.

/** @import { IncomingMessage, ServerResponse } from "node:http" */

import { context, propagation, SpanKind, SpanStatusCode, trace } from "@opentelemetry/api";
import { reportPausesUnder } from "./gc-spans.js";

const tracer = trace.getTracer("chat");
let turnsServed = 0;

/**
 * @param {IncomingMessage} request
 * @param {ServerResponse} response
 * @param {() => Promise<void>} reply
 */
export function traceTurn(request, response, reply) {
  const parent = propagation.extract(context.active(), request.headers);
  const options = { kind: SpanKind.SERVER, attributes: { "faas.coldstart": turnsServed++ === 0 } };
  return tracer.startActiveSpan("POST /chat", options, parent, async (span) => {
    response.setHeader("server-timing", `traceparent;desc="${traceparent()}"`);
    response.once("close", () => {
      if (!response.writableFinished) span.setAttribute("llm.outcome", "cancelled");
    });
    const stopReporting = reportPausesUnder(context.active());
    try {
      await reply();
    } catch (error) {
      span.setStatus({ code: SpanStatusCode.ERROR });
      throw error;
    } finally {
      stopReporting();
      span.end();
    }
  });
}

/**
 * Puts the spans of a tap or an engine under the model call.
 * @param {Parameters<typeof fetch>[0]} url
 * @param {RequestInit} [init]
 */
export function fetchInTrace(url, init) {
  const headers = new Headers(init?.headers);
  headers.set("traceparent", traceparent());
  return fetch(url, { ...init, headers });
}

function traceparent() {
  const carrier = { traceparent: "" };
  propagation.inject(context.active(), carrier);
  return carrier.traceparent;
}
