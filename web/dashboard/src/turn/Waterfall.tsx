import type { ComponentProps, ReactNode } from "react";
import { useCatalogue } from "../api/catalogue";
import type { Phase, TurnDetail } from "../api/types";
import { DurationAxis } from "../charts/Axis";
import { formatValue, percentOf } from "../format/value";
import { PhaseBar } from "../phases/PhaseBar";
import { PhaseName } from "../phases/PhaseName";
import { isRemainder, phaseFill, phasesOf, sumOf } from "../phases/phases";
import { ServerTimingHint } from "../setup/ServerTimingHint";
import { Value } from "../stats/Value";
import { Panel } from "../ui/Panel";
import "./Waterfall.css";

const TOTAL = "ttft.visible";
const CONNECT = "phase.connect";

export function Waterfall({ turn }: { turn: TurnDetail }) {
  const catalogue = useCatalogue();
  const phases = phasesOf(turn, catalogue.group("phase"));
  // On a reused connection most parts took no time, and would only add rows.
  const connectParts = phasesOf(turn, catalogue.group("connect")).filter(({ value }) => value > 0);
  const unmeasured = catalogue
    .group("phase")
    .filter(({ name }) => turn.metrics[name] === undefined && !isRemainder(name));
  const total = turn.metrics[TOTAL];
  const feedback = turn.metrics.first_feedback;
  const scale = Math.max(sumOf(phases), feedback ?? 0);

  const bar = (fill: string, start: number, value: number) => (
    <div
      className="waterfall-bar"
      style={{ left: percentOf(start, scale), width: percentOf(value, scale), background: fill }}
    />
  );

  return (
    <Panel title="Where the time went" lead={catalogue.metric(TOTAL).meaning}>
      <table className="waterfall" aria-label="Phases">
        <thead>
          <tr>
            <th scope="col">Phase</th>
            <td className="waterfall-track">{scale > 0 && <DurationAxis end={scale} />}</td>
            <th scope="col" className="number">
              Time
            </th>
            <th scope="col" className="number wide-only">
              Share
            </th>
          </tr>
        </thead>
        <tbody>
          {endToEnd(phases, 0).flatMap(({ name, value, start }) => [
            <Row
              key={name}
              label={<PhaseName name={name} />}
              value={value}
              total={total}
              data-phase={name}
            >
              {bar(phaseFill(name), start, value)}
            </Row>,
            ...endToEnd(name === CONNECT ? connectParts : [], start).map((part) => (
              <Row
                key={part.name}
                className="waterfall-part"
                label={catalogue.metric(part.name).title}
                value={part.value}
                data-part={part.name}
              >
                {bar(phaseFill(CONNECT), part.start, part.value)}
              </Row>
            )),
          ])}
        </tbody>
        <tfoot>
          <Row
            className="waterfall-total"
            label={catalogue.metric(TOTAL).title}
            value={total}
            total={total}
            data-metric={TOTAL}
          >
            {total !== undefined && <PhaseBar phases={phases} scale={scale} />}
          </Row>
          <Row
            label={catalogue.metric("first_feedback").title}
            value={feedback}
            data-metric="first_feedback"
          >
            {feedback !== undefined && (
              <div className="waterfall-mark" style={{ left: percentOf(feedback, scale) }} />
            )}
          </Row>
        </tfoot>
      </table>
      {unmeasured.length > 0 && (
        <p className="note">Not measured: {unmeasured.map(({ title }) => title).join(", ")}.</p>
      )}
      {"phase.wait" in turn.metrics && !("ttft.server" in turn.metrics) && <ServerTimingHint />}
    </Panel>
  );
}

function endToEnd(phases: Phase[], origin: number) {
  return phases.map((phase, index) => ({
    ...phase,
    start: origin + sumOf(phases.slice(0, index)),
  }));
}

interface RowProps extends ComponentProps<"tr"> {
  label: ReactNode;
  value: number | undefined;
  /** What the value is a share of, where it is one. */
  total?: number;
}

function Row({ label, value, total, children, ...attributes }: RowProps) {
  return (
    <tr data-ms={value} {...attributes}>
      <th scope="row">{label}</th>
      <td className="waterfall-track">
        <div className="waterfall-lane">{children}</div>
      </td>
      <td className="number">
        <Value value={value} />
      </td>
      <td className="number muted wide-only">
        {value !== undefined && total ? formatValue(value / total, "ratio") : ""}
      </td>
    </tr>
  );
}
