import { useCatalogue } from "../api/catalogue";
import type { Kind, MetricGroup, Turn } from "../api/types";
import { TurnValue } from "../backend/TurnValue";
import { isServerOnly } from "../backend/witnesses";
import { CsvButton } from "../csv/CsvButton";
import { turnCells } from "../csv/cells";
import { t } from "../language/translate";
import { Facts } from "../ui/Facts";
import { Panel } from "../ui/Panel";
import { isVoice } from "../voice/waits";

/** Phases and the parts of connecting are in the waterfall. */
const GROUPS: { group: MetricGroup; title: string; kind?: Kind }[] = [
  { group: "voice_wait", title: t("Silence"), kind: "voice" },
  { group: "wait", title: t("Waits"), kind: "chat" },
  { group: "voice_stage", title: t("Stages"), kind: "voice" },
  { group: "audio", title: t("Audio"), kind: "voice" },
  { group: "smoothness", title: t("Smoothness"), kind: "chat" },
  { group: "context", title: t("Context") },
];

export function TurnMetrics({ turn }: { turn: Turn }) {
  const catalogue = useCatalogue();
  // Most metrics need a page, so without one the dashes would bury the figures.
  const listsAll = !isServerOnly(turn);
  // A turn ends in one of these two, and the other is not missing.
  const otherEnding = turn.outcome === "ok" ? "waited" : "total";
  const ownKind = isVoice(turn) ? "voice" : "chat";
  const groups = GROUPS.map(({ group, title, kind = ownKind }) => ({
    title,
    metrics: catalogue
      .group(group)
      .filter(
        ({ name }) =>
          name in turn.metrics || (listsAll && kind === ownKind && name !== otherEnding),
      ),
  })).filter(({ metrics }) => metrics.length > 0);
  if (groups.length === 0) return null;
  return (
    <Panel title={t("All metrics")} lead={listsAll && t("A dash means not measured.")}>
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
      <CsvButton label={t("All metrics of a turn")} rows={() => [turnCells(turn)]} />
    </Panel>
  );
}
