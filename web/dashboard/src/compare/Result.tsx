import type { UseQueryResult } from "@tanstack/react-query";
import { useCatalogue } from "../api/catalogue";
import { BASIS_METRICS } from "../backend/basis";
import { PooledBasesNote } from "../backend/FirstChunk";
import { formatTurns } from "../format/value";
import { t } from "../language/translate";
import { Loaded } from "../ui/Loaded";
import { Panel } from "../ui/Panel";
import { Bands } from "./Bands";
import { Changes } from "./Changes";
import { Headline } from "./Headline";
import { Sides } from "./Sides";
import type { Comparison, Names } from "./types";

export function Result({ query, names }: { query: UseQueryResult<Comparison>; names: Names }) {
  return (
    <Loaded query={query} height={480}>
      {(comparison) => <Panels comparison={comparison} names={names} />}
    </Loaded>
  );
}

function Panels({ comparison, names }: { comparison: Comparison; names: Names }) {
  const { metric, before, after, changes } = comparison;
  const catalogue = useCatalogue();
  const isPhase = (name: string) => catalogue.metric(name).group.endsWith("phase");
  const phases = changes.filter((change) => isPhase(change.metric));
  const total = changes.filter((change) => change.metric === metric);
  const others = changes.filter((change) => !phases.includes(change) && !total.includes(change));
  const sampled = [before, after].find((side) => side.sampled < side.count)?.sampled;

  return (
    <div className="stack">
      <div className="columns compare-lead">
        <Panel title={catalogue.metric(metric).title} lead={catalogue.metric(metric).meaning}>
          <Headline comparison={comparison} phases={phases} names={names} />
          <Sides comparison={comparison} names={names} />
        </Panel>
        <Bands comparison={comparison} names={names} />
      </div>
      {total.length > 0 && (
        <Panel
          title={t("Phase by phase")}
          lead={t(
            "Medians, which need not add up. A clear change is at least 5%, and holds at 95% confidence across all metrics together.",
          )}
        >
          <Changes
            label={t("Phases compared")}
            changes={[...phases, ...total]}
            phases={phases}
            names={names}
          />
          {sampled && (
            <p className="note">
              {t("A larger side is represented by {turns} drawn at random.", {
                turns: formatTurns(sampled),
              })}
            </p>
          )}
          {changes.some((change) => BASIS_METRICS.includes(change.metric)) && (
            <PooledBasesNote metric="phase.prefill" has={[metric]} />
          )}
        </Panel>
      )}
      {others.length > 0 && (
        <Panel
          title={t("Other metrics")}
          lead={t("Of the same turns, where both sides have them.")}
        >
          <Changes label={t("Other metrics compared")} changes={others} names={names} />
        </Panel>
      )}
    </div>
  );
}
