import { useCatalogue } from "../api/catalogue";
import type { Phase, TurnDetail } from "../api/types";
import { TurnValue } from "../backend/TurnValue";
import { CsvButton } from "../csv/CsvButton";
import { formatValue, percentOf } from "../format/value";
import { t } from "../language/translate";
import { PhaseBar } from "../phases/PhaseBar";
import { PhaseName } from "../phases/PhaseName";
import { allPhases, phaseFill, phasesOf, sumOf } from "../phases/phases";
import { WaterfallHead, WaterfallRow } from "./WaterfallRow";
import "./Waterfall.css";

const CONNECT = "phase.connect";
const FEEDBACK = "first_feedback";

interface Props {
  turn: TurnDetail;
  /** The metric that the phases add up to. */
  totalMetric: string;
  scale: number;
}

export function Waterfall({ turn, totalMetric, scale }: Props) {
  const catalogue = useCatalogue();
  const phases = phasesOf(turn, allPhases(catalogue));
  // On a reused connection most parts took no time, and would only add rows.
  const connectParts = phasesOf(turn, catalogue.group("connect")).filter(({ value }) => value > 0);
  const total = turn.metrics[totalMetric];
  const feedback = turn.metrics[FEEDBACK];

  const bar = (fill: string, start: number, value: number) => (
    <div
      className="waterfall-bar"
      style={{ left: percentOf(start, scale), width: percentOf(value, scale), background: fill }}
    />
  );
  const figure = (metric: string) => ({
    label: catalogue.metric(metric).title,
    time: <TurnValue turn={turn} metric={metric} />,
    "data-ms": turn.metrics[metric],
  });
  const shareOf = (value: number) => (total ? formatValue(value / total, "ratio") : "");

  const rows = () =>
    [
      ...endToEnd(phases, 0).flatMap((phase) => [
        phase,
        ...endToEnd(phase.name === CONNECT ? connectParts : [], phase.start),
      ]),
      { name: totalMetric, start: 0, value: total },
      ...(feedback === undefined ? [] : [{ name: FEEDBACK, start: 0, value: feedback }]),
    ].map(({ name, start, value }) => ({
      turn: turn.id,
      metric: name,
      start_ms: start,
      duration_ms: value,
    }));

  return (
    <>
      <table className="waterfall" aria-label={t("Phases")}>
        <WaterfallHead first={t("Phase")} last={t("Share")} scale={scale} />
        <tbody>
          {endToEnd(phases, 0).flatMap(({ name, value, start }) => [
            <WaterfallRow
              key={name}
              {...figure(name)}
              label={<PhaseName name={name} />}
              aside={shareOf(value)}
              data-phase={name}
            >
              {bar(phaseFill(name), start, value)}
            </WaterfallRow>,
            ...endToEnd(name === CONNECT ? connectParts : [], start).map((part) => (
              <WaterfallRow
                key={part.name}
                {...figure(part.name)}
                className="waterfall-part"
                data-part={part.name}
              >
                {bar(phaseFill(CONNECT), part.start, part.value)}
              </WaterfallRow>
            )),
          ])}
        </tbody>
        <tfoot>
          <WaterfallRow
            {...figure(totalMetric)}
            className="waterfall-total"
            aside={total !== undefined && shareOf(total)}
            data-metric={totalMetric}
          >
            {total !== undefined &&
              (phases.length > 0 ? (
                <PhaseBar phases={phases} scale={scale} />
              ) : (
                bar("var(--backend)", 0, total)
              ))}
          </WaterfallRow>
          {feedback !== undefined && (
            <WaterfallRow {...figure(FEEDBACK)} data-metric={FEEDBACK}>
              <div className="waterfall-mark" style={{ left: percentOf(feedback, scale) }} />
            </WaterfallRow>
          )}
        </tfoot>
      </table>
      <CsvButton label={t("Phases of a turn")} rows={rows} />
    </>
  );
}

function endToEnd(phases: Phase[], origin: number) {
  return phases.map((phase, index) => ({
    ...phase,
    start: origin + sumOf(phases.slice(0, index)),
  }));
}
