import type { Stats } from "../api/types";
import { listed, t } from "../language/translate";
import { describeNeed, PERCENTILES, type Percentile, restsOnTooFew } from "./percentiles";

interface Props {
  stats: Stats[];
  percentiles?: Percentile[];
  /** Whether `stats` are the steps of a chart. */
  areSteps?: boolean;
}

export function FewTurnsNote({ stats, percentiles = PERCENTILES, areSteps = false }: Props) {
  const needs = listed(
    percentiles
      .filter((percentile) => stats.some((one) => restsOnTooFew(one, percentile)))
      .map(describeNeed),
  );
  if (!needs) return null;
  return (
    <p className="note few-note">
      {areSteps
        ? t("* In some steps, too few turns to rely on: {needs}.", { needs })
        : t("* Too few turns to rely on: {needs}.", { needs })}
    </p>
  );
}
