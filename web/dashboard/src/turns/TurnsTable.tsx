import { Link } from "../address/Link";
import { useCatalogue } from "../api/catalogue";
import type { Turn } from "../api/types";
import { BASIS_METRICS, restsOnFirstChunk } from "../backend/basis";
import { FirstChunkNote } from "../backend/FirstChunk";
import { TurnValue } from "../backend/TurnValue";
import { isServerOnly } from "../backend/witnesses";
import { CsvButton } from "../csv/CsvButton";
import { turnCells } from "../csv/cells";
import { formatMoment } from "../format/time";
import { t } from "../language/translate";
import { PhaseBar } from "../phases/PhaseBar";
import { PhaseKey } from "../phases/PhaseKey";
import { allPhases, phasesOf, sumOf } from "../phases/phases";
import { useScopeLinks } from "../scope/scope";
import { Table } from "../ui/Table";
import { AGENTS_WAITS, isVoice, PERSONS_WAITS, VOICE_WAITS } from "../voice/waits";
import { useSorting } from "./listing";
import { OutcomeBadge } from "./OutcomeBadge";
import { SortHeading } from "./SortHeading";
import { describeSetting } from "./setting";

const PAGE_METRICS = ["ttft.server", "total", "long_task.max", "jank.ratio"];
const BACKEND_METRICS = [
  "phase.queue",
  "phase.prefill",
  "gap.max",
  "tokens.input",
  "tokens.output",
];

const VOICE_METRICS = ["asr.final", "llm.first_token", "tts.first_audio"];

/** The leading wait comes first. */
function columnsFor(turns: Turn[], fromPages: boolean): string[] {
  const isMeasured = (name: string) => turns.some(({ metrics }) => name in metrics);
  if (turns.some(isVoice)) {
    const waits = fromPages ? VOICE_WAITS : AGENTS_WAITS;
    const lead = (fromPages ? PERSONS_WAITS : AGENTS_WAITS).find(isMeasured) ?? waits[0] ?? "";
    return [...new Set([lead, ...[...waits, ...VOICE_METRICS].filter(isMeasured)])];
  }
  return fromPages
    ? ["ttft.visible", ...PAGE_METRICS]
    : ["ttft.server", ...BACKEND_METRICS.filter(isMeasured)];
}

export function TurnsTable({ turns, fromPages }: { turns: Turn[]; fromPages: boolean }) {
  const catalogue = useCatalogue();
  const { page } = useScopeLinks();
  const { sort } = useSorting();

  const [lead = "", ...usual] = columnsFor(turns, fromPages);
  // Whatever the rows are sorted by must be in view.
  const sortedBy = ["started_at", lead].includes(sort) ? [] : [sort];
  const others = [...new Set([...usual, ...sortedBy])].map(catalogue.metric);

  const phaseMetrics = allPhases(catalogue);
  const rows = turns.map((turn) => ({ turn, phases: phasesOf(turn, phaseMetrics) }));
  const scale = Math.max(...rows.map(({ phases }) => sumOf(phases)));

  return (
    <>
      <PhaseKey turns={turns} />
      {turns.some((turn) => BASIS_METRICS.some((name) => restsOnFirstChunk(turn, name))) && (
        <FirstChunkNote />
      )}
      <Table label={t("Turns")} className="turns">
        <thead>
          <tr>
            <SortHeading name="started_at" title={t("Started")} />
            <SortHeading {...catalogue.metric(lead)} className="number" />
            <th scope="col">{t("Phases")}</th>
            <th scope="col">{t("Outcome")}</th>
            {others.map((metric) => (
              <SortHeading key={metric.name} {...metric} className="number" />
            ))}
            <th scope="col" className="turn-setting">
              {t("Setting")}
            </th>
          </tr>
        </thead>
        <tbody>
          {rows.map(({ turn, phases }) => (
            <tr key={turn.id} data-turn={turn.id}>
              <th scope="row" className="turn-started">
                <Link href={page(`/turns/${turn.id}`)}>{formatMoment(turn.started_at)}</Link>
              </th>
              <td className="number">
                {fromPages && isServerOnly(turn) ? (
                  <span className="note">{t("server only")}</span>
                ) : (
                  <strong>
                    <TurnValue turn={turn} metric={lead} />
                  </strong>
                )}
              </td>
              <td className="turn-phases">
                <PhaseBar phases={phases} scale={scale} />
              </td>
              <td>
                <OutcomeBadge outcome={turn.outcome} />
              </td>
              {others.map(({ name }) => (
                <td key={name} className="number">
                  <TurnValue turn={turn} metric={name} />
                </td>
              ))}
              <td className="turn-setting muted" title={describeSetting(turn)}>
                {describeSetting(turn)}
              </td>
            </tr>
          ))}
        </tbody>
      </Table>
      <CsvButton label={t("Turns")} rows={() => turns.map(turnCells)} />
    </>
  );
}
