import type { Metric, MetricGroup, Phase, Turn } from "../api/types";

/** Time that no witness explains. Where these are absent, there was none. */
const REMAINDERS = ["phase.wait", "phase.other", "voice.wait", "voice.other"];

export const isRemainder = (name: string) => REMAINDERS.includes(name);

/** Those of chat and of voice. A turn has only its own kind's. */
export function allPhases(catalogue: { group: (name: MetricGroup) => Metric[] }): Metric[] {
  return [...catalogue.group("phase"), ...catalogue.group("voice_phase")];
}

/** The values that a turn has among `metrics`, in their order. */
export function phasesOf(turn: Turn, metrics: Metric[]): Phase[] {
  return metrics.flatMap(({ name }) => {
    const value = turn.metrics[name];
    return value === undefined ? [] : [{ name, value }];
  });
}

export const sumOf = (phases: Phase[]) => phases.reduce((sum, { value }) => sum + value, 0);

/** A CSS background. Unexplained time is hatched. */
export function phaseFill(name: string): string {
  const colour = `var(--${name.replaceAll(".", "-")}, var(--phase-other))`;
  if (!isRemainder(name)) return colour;
  const pale = `color-mix(in srgb, ${colour} 55%, transparent)`;
  return `repeating-linear-gradient(135deg, ${colour} 0 3px, ${pale} 3px 6px)`;
}
