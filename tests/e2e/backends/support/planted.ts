import { expect } from "@playwright/test";
import type { Turn } from "./rig";

// Planted delays are multiples of 500 ms, so one that lands in the wrong phase always shows. A busy
// machine only adds time; the small allowance below is for timers that round down.
const ABOVE_MS = 400;
const BELOW_MS = 25;

export function expectPlanted(turn: Pick<Turn, "metrics">, planted: Record<string, number>) {
  for (const [metric, ms] of Object.entries(planted)) {
    const context = `${metric} in ${JSON.stringify(turn)}`;
    expect(turn.metrics[metric], context).toBeGreaterThan(ms - BELOW_MS);
    expect(turn.metrics[metric], context).toBeLessThan(ms + ABOVE_MS);
  }
}
