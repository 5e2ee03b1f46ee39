import type { Severity, Where } from "../budgets/types";
import type { FindingFacts } from "../diagnosis/types";

export interface Message {
  id: string;
  status: "firing" | "resolved";
  delivery:
    | { state: "waiting"; next_attempt_at: number }
    | { state: "delivered" | "given_up"; at: number };
  attempts: number;
  error: string | null;
}

type Symptom =
  | {
      kind: "burning";
      window_ms: number;
      turns: number;
      misses: number;
      failed: number;
      clients: number;
      allowance: number;
    }
  | { kind: "silent"; last_turn_at: number; turns_in_hour_before: number };

export interface Breach {
  name: string;
  rule: string;
  metric: string;
  where: Where;
  severity: Severity;
  symptom: Symptom;
  began_at: number;
  retired: boolean;
}

export interface Explanation {
  cause: string;
  summary: string;
  remedy: string;
  /** Null in an incident that an earlier version saved. */
  facts: FindingFacts | null;
}

export interface Incident {
  id: string;
  title: string;
  /** A sentence for each breach. */
  lines: string[];
  path: string;
  opened_at: number;
  resolved_at: number | null;
  severity: Severity;
  receiver: string | null;
  breaches: Breach[];
  finding: Explanation | null;
  messages: Message[];
}

export interface AlertList {
  checked_at: number | null;
  muted_until: number | null;
  receivers: { name: string; kind: string }[];
  incidents: Incident[];
}
