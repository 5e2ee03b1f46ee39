import type { StreamFacts } from "./facts";

/** Blanks and quoted text, which may hold commas and semicolons. A quoted number is kept. */
const NOISE = /"([\d.]+)"|"(\\.|[^"\\])*"?|\s/gs;
const DURATION = /,(queue|prefill)(?:;[^,]*?)??;dur=([\d.][\d.e+-]*)(?![^,;])/g;

/** Reads a Server-Timing value, from the header or from an SSE comment. */
export function readServerTiming(value: string, facts: StreamFacts): void {
  facts.traceparent ??= /traceparent;.{0,16}?(00-[\w-]+)/.exec(value)?.[1];
  const plain = `,${value.toLowerCase().replace(NOISE, "$1")}`;
  const found: Record<string, number> = {};
  for (const [, name, ms] of plain.matchAll(DURATION)) {
    // Each hop may add a queue of its own.
    if (name === "queue") found[";queue"] = (found[";queue"] ?? 0) + Number(ms);
    else found[";prefill"] ??= Number(ms);
  }
  Object.assign(facts.numbers, found);
}
