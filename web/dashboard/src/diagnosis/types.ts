import type { Turn } from "../api/types";

/** What findings and verdicts both say. */
export interface Advice {
  cause: string;
  rule: string;
  sentence: string;
  remedy: string;
  remedy_link: string;
}

export type When =
  | { kind: "daily"; period_s: number; from: string; to: string }
  | { kind: "periodic"; period_s: number; length_s: number }
  | { kind: "since"; at: number; until: number | null; release: string | null };

/** What a finding's sentence says. */
export interface FindingFacts {
  /** What was diagnosed. */
  metric: string;
  rule: string;
  share: number;
  where: Record<string, string>;
  users: { hit: number; exposed: number } | null;
  when: When | null;
  part: string;
  value: number;
  usual: number;
}

export interface Finding extends Advice, Omit<FindingFacts, "metric"> {
  turns: number;
  exposed: number;
  p99_without: number | null;
  examples: string[];
}

export interface Diagnosis {
  metric: string;
  turns: number;
  slow_turns: number;
  unfinished: number;
  sampled: number;
  p99: number | null;
  findings: Finding[];
}

export interface Support {
  metric: string;
  value: number;
  usual: number | null;
}

export interface Verdict extends Advice {
  metric: string | null;
  excess: number | null;
  peers: number | null;
  /** The figure that the sentence quotes. */
  part: Support | null;
  evidence: Support[];
}

export interface Verdicts {
  verdict: Verdict | null;
  other_verdicts: Verdict[];
}

export interface FeltSlowList {
  total: number;
  turns: (Turn & Verdicts)[];
}
