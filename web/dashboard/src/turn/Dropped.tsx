import type { TurnDetail } from "../api/types";
import { t } from "../language/translate";
import { wording } from "../language/wording";
import { Panel } from "../ui/Panel";

export function Dropped({ turn: { dropped } }: { turn: TurnDetail }) {
  if (dropped.length === 0) return null;
  return (
    <Panel
      title={t("Dropped values")}
      lead={t("These were reported, but are left out of every figure.")}
    >
      <ul className="stack">
        {dropped.map((value) => (
          <li key={`${value.field} ${value.reason}`} data-dropped={value.field}>
            <code>{value.field}</code>: {wording.dropReason(value)}
            <span lang="en">{value.message}</span> <code className="muted">({value.reason})</code>
          </li>
        ))}
      </ul>
    </Panel>
  );
}
