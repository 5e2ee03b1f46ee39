import { useCatalogue } from "../api/catalogue";
import type { Phase } from "../api/types";
import { formatValue, percentOf } from "../format/value";
import { listed } from "../language/translate";
import { phaseFill, sumOf } from "./phases";
import "./PhaseBar.css";

/** Phases end to end. Bars that share `scale`, the time of a full width, can be compared. */
export function PhaseBar({ phases, scale }: { phases: Phase[]; scale: number }) {
  const catalogue = useCatalogue();
  const shown = phases.filter(({ value }) => value > 0);
  if (shown.length === 0) return null;

  const total = sumOf(shown);
  const describe = ({ name, value }: Phase) =>
    `${catalogue.metric(name).title} ${formatValue(value)}`;
  return (
    <div
      className="phase-bar"
      style={{ width: percentOf(total, scale) }}
      role="img"
      aria-label={listed(shown.map(describe))}
    >
      {shown.map((phase) => (
        <span
          key={phase.name}
          title={describe(phase)}
          style={{ width: percentOf(phase.value, total), background: phaseFill(phase.name) }}
        />
      ))}
    </div>
  );
}
