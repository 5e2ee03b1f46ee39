import type { TurnDetail } from "../api/types";
import { Panel } from "../ui/Panel";

export function Dropped({ turn: { dropped } }: { turn: TurnDetail }) {
  if (dropped.length === 0) return null;
  return (
    <Panel title="Dropped values" lead="These were reported, but are left out of every figure.">
      <ul className="stack">
        {dropped.map(({ field, reason, message }) => (
          <li key={`${field} ${reason}`} data-dropped={field}>
            <code>{field}</code>: {message} <code className="muted">({reason})</code>
          </li>
        ))}
      </ul>
    </Panel>
  );
}
