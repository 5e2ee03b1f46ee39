export type State = "met" | "missed" | "too_few" | "no_data";
export type Severity = "info" | "warning" | "critical";

/** Each dimension must have one of its values. */
export type Where = Record<string, string[]>;

export interface Budget {
  name: string;
  rule: string;
  metric: string;
  quantile: string;
  sign: "<" | "<=" | ">" | ">=";
  limit: number;
  /** The share of turns that should keep the limit. */
  target: number;
  where: Where;
  severity: Severity;
  receiver: string | null;
  preset: string | null;
  toml: string;
  state: State;
  /** Null where the quantile falls on a failed turn, or the turns are too few. */
  value: number | null;
  attainment: number | null;
  turns: number;
  misses: number;
  failed: number;
  abandoned: number;
}

export interface Budgets {
  budgets: Budget[];
}

export interface BudgetWaits {
  limits: number[];
  waits: { metric: string; count: number; under: number[] }[];
  feedback: {
    turns: number;
    covered: number;
    turns_without_feedback: number;
    blank_p50: number;
  } | null;
}
