// A `gc` span for each garbage-collection pause, under each turn in flight.

/** @import { Context } from "@opentelemetry/api" */

import { PerformanceObserver } from "node:perf_hooks";
import { trace } from "@opentelemetry/api";

// Young collections are frequent, and mostly too brief to explain a wait.
const SHORTEST_PAUSE_MS = 1;

const tracer = trace.getTracer("chat");
/** @type {Set<{ context: Context, started: number }>} */
const turns = new Set();

new PerformanceObserver((list) => {
  for (const { startTime, duration } of list.getEntries()) {
    if (duration < SHORTEST_PAUSE_MS) continue;
    for (const turn of turns) {
      // Node tells of a pause a little later, when a newer turn may have begun.
      if (startTime < turn.started) continue;
      tracer.startSpan("gc", { startTime }, turn.context).end(startTime + duration);
    }
  }
}).observe({ entryTypes: ["gc"] });

/**
 * Returns the function that stops it.
 * @param {Context} context
 */
export function reportPausesUnder(context) {
  const turn = { context, started: performance.now() };
  turns.add(turn);
  return () => turns.delete(turn);
}
