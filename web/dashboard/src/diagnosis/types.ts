import type { Turn } from "../api/types";

/** What findings and verdicts both say. */
export interface Advice {
  cause: string;
  sentence: string;
  remedy: string;
  remedy_link: string;
}

export type When =
  | { kind: "daily"; period_s: number; from: string; to: string }
  | { kind: "periodic"; period_s: number; length_s: number }
  | { kind: "since"; at: number; until: number | null; release: string | null };

export interface Finding extends Advice {
  share: number;
  where: Record<string, string>;
  when: When | null;
  turns: number;
  exposed: number;
  part: string;
  value: number;
  usual: number;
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

export interface Verdict extends Advice {
  peers: number | null;
  evidence: { metric: string; value: number; usual: number | null }[];
}

export interface Verdicts {
  verdict: Verdict | null;
  other_verdicts: Verdict[];
}

export interface FeltSlowList {
  total: number;
  turns: (Turn & Verdicts)[];
}
