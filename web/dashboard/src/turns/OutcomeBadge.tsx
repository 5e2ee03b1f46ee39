import type { Outcome } from "../api/types";
import { OUTCOME_TITLES } from "../stats/outcomes";
import "./OutcomeBadge.css";

export function OutcomeBadge({ outcome }: { outcome: Outcome }) {
  return (
    <span className="outcome" data-outcome={outcome}>
      {OUTCOME_TITLES[outcome]}
    </span>
  );
}
