import type { UseQueryResult } from "@tanstack/react-query";
import type { Params } from "../address/params";
import { useCatalogue } from "../api/catalogue";
import { useScoped } from "../api/queries";
import { BASIS_METRICS } from "../backend/basis";
import { PooledBasesNote } from "../backend/FirstChunk";
import { formatTurns } from "../format/value";
import { Loaded } from "../ui/Loaded";
import { Panel } from "../ui/Panel";
import { Bands } from "./Bands";
import { Changes } from "./Changes";
import { Headline } from "./Headline";
import { Sides } from "./Sides";
import type { Comparison, Names } from "./types";

export const useComparison = (params: Params) => useScoped<Comparison>("compare", params);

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
          title="Phase by phase"
          lead="Medians, which need not add up. A clear change is at least 5%, and holds at 95% confidence across all metrics together."
        >
          <Changes
            label="Phases compared"
            changes={[...phases, ...total]}
            phases={phases}
            names={names}
          />
          {sampled && (
            <p className="note">
              A larger side is represented by {formatTurns(sampled)} drawn at random.
            </p>
          )}
          {changes.some((change) => BASIS_METRICS.includes(change.metric)) && (
            <PooledBasesNote metric="phase.prefill" has={[metric]} />
          )}
        </Panel>
      )}
      {others.length > 0 && (
        <Panel title="Other metrics" lead="Of the same turns, where both sides have them.">
          <Changes label="Other metrics compared" changes={others} names={names} />
        </Panel>
      )}
    </div>
  );
}
