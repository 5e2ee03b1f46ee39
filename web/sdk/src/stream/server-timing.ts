import type { StreamFacts } from "./facts";

/** Reads a Server-Timing value, from the header or from an SSE comment. */
export function readServerTiming(value: string, facts: StreamFacts): void {
  facts.traceparent ??= /traceparent;.*?"?(00-[\w-]+)/.exec(value)?.[1];
  // A description may hold commas and semicolons, so it goes first.
  const plain = value.toLowerCase().replace(/desc="(\\.|[^"])*"|[\s"]/g, "");
  for (const [, name, ms] of `,${plain}`.matchAll(/,(queue|prefill);[^,]*?dur=([\d.]+)/g)) {
    facts.numbers[`;${name}`] = Number(ms);
  }
}
