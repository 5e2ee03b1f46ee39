import { useCatalogue } from "../api/catalogue";
import type { MetricGroup, Turn } from "../api/types";
import { Value } from "../stats/Value";
import { Facts } from "../ui/Facts";
import { Panel } from "../ui/Panel";

/** Phases and the parts of connecting are in the waterfall. */
const GROUPS: { group: MetricGroup; title: string }[] = [
  { group: "wait", title: "Waits" },
  { group: "smoothness", title: "Smoothness" },
  { group: "context", title: "Context" },
];

export function TurnMetrics({ turn }: { turn: Turn }) {
  const catalogue = useCatalogue();
  return (
    <Panel title="All metrics" lead="A dash means not measured.">
      <div className="metric-groups">
        {GROUPS.map(({ group, title }) => (
          <div key={group}>
            <h3>{title}</h3>
            <Facts
              facts={catalogue.group(group).map((metric) => ({
                ...metric,
                value: <Value value={turn.metrics[metric.name]} unit={metric.unit} />,
              }))}
            />
          </div>
        ))}
      </div>
    </Panel>
  );
}
