import type { Outcome } from "../api/types";
import { OUTCOME_TITLES } from "../stats/outcomes";
import { Badge, type Tone } from "../ui/Badge";

const TONES: Record<Outcome, Tone> = {
  ok: "plain",
  error: "bad",
  truncated: "bad",
  cancelled: "caution",
  interrupted: "caution",
};

export function OutcomeBadge({ outcome }: { outcome: Outcome }) {
  return <Badge tone={TONES[outcome]}>{OUTCOME_TITLES[outcome]}</Badge>;
}
