import { Link } from "../address/Link";
import { useCatalogue } from "../api/catalogue";
import type { Turn } from "../api/types";
import { TurnValue } from "../backend/TurnValue";
import { isServerOnly } from "../backend/witnesses";
import { CsvButton } from "../csv/CsvButton";
import { turnCells } from "../csv/cells";
import { formatElapsed } from "../format/elapsed";
import { t } from "../language/translate";
import { PhaseBar } from "../phases/PhaseBar";
import { PhaseKey } from "../phases/PhaseKey";
import { allPhases, phasesOf, sumOf } from "../phases/phases";
import { useScopeLinks } from "../scope/scope";
import { OutcomeBadge } from "../turns/OutcomeBadge";
import { Table } from "../ui/Table";
import { waitOf } from "../voice/waits";

export function SessionTurns({ turns, origin }: { turns: Turn[]; origin: number }) {
  const catalogue = useCatalogue();
  const { page } = useScopeLinks();
  const rows = turns.map((turn) => ({ turn, phases: phasesOf(turn, allPhases(catalogue)) }));
  const scale = Math.max(...rows.map(({ phases }) => sumOf(phases)));
  return (
    <>
      <PhaseKey turns={turns} />
      <Table label={t("Turns of the session")} className="session-turns">
        <thead>
          <tr>
            <th scope="col">{t("At")}</th>
            <th scope="col" className="number">
              {t("Wait")}
            </th>
            <th scope="col" className="wide-only">
              {t("Until")}
            </th>
            <th scope="col">{t("Phases")}</th>
            <th scope="col">{t("Outcome")}</th>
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
      </Table>
      <CsvButton label={t("Turns of a session")} rows={() => turns.map(turnCells)} />
    </>
  );
}

function remarks(turn: Turn): string[] {
  const { dimensions, metrics } = turn;
  const all = [
    dimensions.split === "true" && t("split utterance"),
    dimensions.felt_slow === "true" && t("felt slow"),
    (metrics["audio.underruns"] ?? 0) > 0 && t("underruns"),
    isServerOnly(turn) && t("server only"),
  ];
  return all.filter((remark) => remark !== false);
}
