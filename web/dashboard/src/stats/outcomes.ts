import type { Outcome, Stats } from "../api/types";
import { t } from "../language/translate";

export const OUTCOME_TITLES: Record<Outcome, string> = {
  ok: t("OK"),
  error: t("Error"),
  truncated: t("Truncated"),
  cancelled: t("Cancelled"),
  interrupted: t("Interrupted"),
};

export const failed = ({ outcomes }: Stats) => outcomes.error + outcomes.truncated;
export const abandoned = ({ outcomes }: Stats) => outcomes.cancelled + outcomes.interrupted;
