import { Link } from "../address/Link";
import { useCatalogue } from "../api/catalogue";
import type { Turn } from "../api/types";
import { TurnValue } from "../backend/TurnValue";
import { isServerOnly } from "../backend/witnesses";
import { CsvButton } from "../csv/CsvButton";
import { turnCells } from "../csv/cells";
import { PhaseBar } from "../phases/PhaseBar";
import { PhaseKey } from "../phases/PhaseKey";
import { allPhases, phasesOf, sumOf } from "../phases/phases";
import { useScopeLinks } from "../scope/scope";
import { OutcomeBadge } from "../turns/OutcomeBadge";
import { waitOf } from "../voice/waits";
import { formatElapsed } from "./elapsed";

export function SessionTurns({ turns, origin }: { turns: Turn[]; origin: number }) {
  const catalogue = useCatalogue();
  const { page } = useScopeLinks();
  const rows = turns.map((turn) => ({ turn, phases: phasesOf(turn, allPhases(catalogue)) }));
  const scale = Math.max(...rows.map(({ phases }) => sumOf(phases)));
  return (
    <>
      <PhaseKey turns={turns} />
      <div className="scrolls">
        <table className="ruled session-turns" aria-label="Turns of the session">
          <thead>
            <tr>
              <th scope="col">At</th>
              <th scope="col" className="number">
                Wait
              </th>
              <th scope="col" className="wide-only">
                Until
              </th>
              <th scope="col">Phases</th>
              <th scope="col">Outcome</th>
            </tr>
          </thead>
          <tbody>
            {rows.map(({ turn, phases }) => (
              <tr key={turn.id} data-turn={turn.id}>
                <th scope="row" className="turn-started">
                  <Link href={page(`/turns/${turn.id}`)}>
                    {formatElapsed(turn.started_at - origin)}
                  </Link>
                </th>
                <td className="number">
                  <strong>
                    <TurnValue turn={turn} metric={waitOf(turn)} />
                  </strong>
                </td>
                <td className="muted wide-only">{catalogue.metric(waitOf(turn)).title}</td>
                <td className="session-phases">
                  <PhaseBar phases={phases} scale={scale} />
                </td>
                <td>
                  <OutcomeBadge outcome={turn.outcome} />{" "}
                  <span className="note">{remarks(turn).join(" · ")}</span>
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <CsvButton label="Turns of a session" rows={() => turns.map(turnCells)} />
    </>
  );
}

function remarks(turn: Turn): string[] {
  const { dimensions, metrics } = turn;
  const all = [
    dimensions.split === "true" && "split utterance",
    dimensions.felt_slow === "true" && "felt slow",
    (metrics["audio.underruns"] ?? 0) > 0 && "underruns",
    isServerOnly(turn) && "server only",
  ];
  return all.filter((remark) => remark !== false);
}
