import { useCatalogue } from "../api/catalogue";
import type { Turn } from "../api/types";
import { t } from "../language/translate";
import { PhaseName } from "./PhaseName";
import { allPhases } from "./phases";

/** Names the colours in the bars of `turns`. */
export function PhaseKey({ turns }: { turns: Turn[] }) {
  const phases = allPhases(useCatalogue());
  const drawn = phases.filter(({ name }) => turns.some(({ metrics }) => metrics[name]));
  return (
    <ul className="row note phase-key" aria-label={t("Phase colours")}>
      {drawn.map(({ name }) => (
        <li key={name}>
          <PhaseName name={name} />
        </li>
      ))}
    </ul>
  );
}
