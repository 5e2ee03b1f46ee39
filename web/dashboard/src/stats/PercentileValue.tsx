import type { Stats, Unit } from "../api/types";
import { t } from "../language/translate";
import { describeNeed, type Percentile, restsOnTooFew } from "./percentiles";
import { Value } from "./Value";

interface Props {
  stats: Stats;
  percentile: Percentile;
  unit?: Unit;
}

/** A percentile, starred when it rests on too few turns. `FewTurnsNote` explains the star. */
export function PercentileValue({ stats, percentile, unit }: Props) {
  const caveat = t("too few turns: {need}", { need: describeNeed(percentile) });
  return (
    <>
      <Value value={stats[percentile.key]} unit={unit} />
      {restsOnTooFew(stats, percentile) && (
        <span className="few-mark" role="img" aria-label={caveat} title={caveat}>
          *
        </span>
      )}
    </>
  );
}
