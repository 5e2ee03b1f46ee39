import type { Outcome, Stats } from "../api/types";

export const OUTCOME_TITLES: Record<Outcome, string> = {
  ok: "OK",
  error: "Error",
  truncated: "Truncated",
  cancelled: "Cancelled",
  interrupted: "Interrupted",
};

export const failed = ({ outcomes }: Stats) => outcomes.error + outcomes.truncated;
export const abandoned = ({ outcomes }: Stats) => outcomes.cancelled + outcomes.interrupted;
