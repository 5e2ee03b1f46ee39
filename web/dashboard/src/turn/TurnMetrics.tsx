import { useCatalogue } from "../api/catalogue";
import type { MetricGroup, Turn } from "../api/types";
import { TurnValue } from "../backend/TurnValue";
import { isServerOnly } from "../backend/witnesses";
import { CsvButton } from "../csv/CsvButton";
import { turnCells } from "../csv/cells";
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
  // Most metrics need a page, so without one the dashes would bury the figures.
  const listsAll = !isServerOnly(turn);
  // A turn ends in one of these two, and the other is not missing.
  const otherEnding = turn.outcome === "ok" ? "waited" : "total";
  const groups = GROUPS.map(({ group, title }) => ({
    title,
    metrics: catalogue
      .group(group)
      .filter(({ name }) => name in turn.metrics || (listsAll && name !== otherEnding)),
  })).filter(({ metrics }) => metrics.length > 0);
  if (groups.length === 0) return null;
  return (
    <Panel title="All metrics" lead={listsAll && "A dash means not measured."}>
      <div className="metric-groups">
        {groups.map(({ title, metrics }) => (
          <div key={title}>
            <h3>{title}</h3>
            <Facts
              facts={metrics.map((metric) => ({
                ...metric,
                value: <TurnValue turn={turn} metric={metric.name} />,
              }))}
            />
          </div>
        ))}
      </div>
      <CsvButton label="All metrics of a turn" rows={() => [turnCells(turn)]} />
    </Panel>
  );
}
