import { Link } from "../address/Link";
import { useCatalogue } from "../api/catalogue";
import type { Turn } from "../api/types";
import { formatMoment } from "../format/time";
import { PhaseBar } from "../phases/PhaseBar";
import { PhaseName } from "../phases/PhaseName";
import { phasesOf, sumOf } from "../phases/phases";
import { useScopeLinks } from "../scope/scope";
import { Value } from "../stats/Value";
import { OutcomeBadge } from "./OutcomeBadge";
import { SortHeading, useSorting } from "./SortHeading";
import { describeSetting } from "./setting";

const LEAD_METRIC = "ttft.visible";
const OTHER_METRICS = ["ttft.server", "total", "long_task.max", "jank.ratio"];

export function TurnsTable({ turns }: { turns: Turn[] }) {
  const catalogue = useCatalogue();
  const { page } = useScopeLinks();
  const { sort } = useSorting();

  // Whatever the rows are sorted by must be in view.
  const sortedBy = ["started_at", LEAD_METRIC].includes(sort) ? [] : [sort];
  const others = [...new Set([...OTHER_METRICS, ...sortedBy])].map(catalogue.metric);

  const phaseMetrics = catalogue.group("phase");
  const rows = turns.map((turn) => ({ turn, phases: phasesOf(turn, phaseMetrics) }));
  const scale = Math.max(...rows.map(({ phases }) => sumOf(phases)));
  const drawn = phaseMetrics.filter(({ name }) => turns.some(({ metrics }) => metrics[name]));

  return (
    <>
      <ul className="row note phase-key" aria-label="Phase colours">
        {drawn.map(({ name }) => (
          <li key={name}>
            <PhaseName name={name} />
          </li>
        ))}
      </ul>
      <div className="scrolls">
        <table className="ruled turns" aria-label="Turns">
          <thead>
            <tr>
              <SortHeading name="started_at" title="Started" />
              <SortHeading {...catalogue.metric(LEAD_METRIC)} className="number" />
              <th scope="col">Phases</th>
              <th scope="col">Outcome</th>
              {others.map((metric) => (
                <SortHeading key={metric.name} {...metric} className="number" />
              ))}
              <th scope="col" className="turn-setting">
                Setting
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
                  <strong>
                    <Value value={turn.metrics[LEAD_METRIC]} />
                  </strong>
                </td>
                <td className="turn-phases">
                  <PhaseBar phases={phases} scale={scale} />
                </td>
                <td>
                  <OutcomeBadge outcome={turn.outcome} />
                </td>
                {others.map(({ name, unit }) => (
                  <td key={name} className="number">
                    <Value value={turn.metrics[name]} unit={unit} />
                  </td>
                ))}
                <td className="turn-setting muted" title={describeSetting(turn)}>
                  {describeSetting(turn)}
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </>
  );
}
