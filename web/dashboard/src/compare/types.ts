import type { Phases, Stats } from "../api/types";
import { t } from "../language/translate";

export type Verdict = "worse" | "better" | "changed" | "no_clear_change" | "too_few";

/** In one metric's median. */
export interface Change {
  metric: string;
  n_before: number;
  n_after: number;
  before: number;
  after: number;
  change: number;
  interval: [low: number, high: number] | null;
  verdict: Verdict;
}

export interface Side extends Stats, Phases {
  from: number;
  to: number;
  sampled: number;
}

export interface Comparison {
  metric: string;
  before: Side;
  after: Side;
  failed: Verdict;
  abandoned: Verdict;
  changes: Change[];
}

export const SIDES = ["before", "after"] as const;

export const SIDE_TITLES = { before: t("Before"), after: t("After") };

/** What each side is called, such as a release's name. */
export type Names = Record<(typeof SIDES)[number], string>;
