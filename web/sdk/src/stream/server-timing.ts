import type { ServerShare, StreamFacts } from "./facts";

/** Reads a Server-Timing value, from the header or from an SSE comment. */
export function readServerTiming(value: string, facts: StreamFacts): void {
  facts.traceparent ??= /traceparent\s*;\s*desc\s*=\s*"?([\w-]+)/i.exec(value)?.[1];

  const share: ServerShare = {};
  // A description may hold commas and semicolons, so quoted text that is not a number goes first.
  const plain = value.toLowerCase().replace(/"([\d.]+)"|"(?:\\.|[^"\\])*"/g, "$1");
  for (const metric of plain.split(",")) {
    const [, name, duration] = /^\s*(\w+)\s*(?:;.*?)??;\s*dur\s*=\s*(\d*\.?\d+)/.exec(metric) ?? [];
    // Each hop may add a queue of its own.
    if (name === "queue") share.queue = (share.queue ?? 0) + Number(duration);
    if (name === "prefill") share.prefill ??= Number(duration);
  }
  facts.backend = { ...facts.backend, ...share };
}
