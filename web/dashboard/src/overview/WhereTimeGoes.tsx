import { Link } from "../address/Link";
import { useCatalogue } from "../api/catalogue";
import { usePhases } from "../api/queries";
import type { Band } from "../api/types";
import { PooledBasesNote } from "../backend/FirstChunk";
import { CsvButton } from "../csv/CsvButton";
import { formatTurns } from "../format/value";
import { PhaseBar } from "../phases/PhaseBar";
import { PhaseName } from "../phases/PhaseName";
import { allPhases } from "../phases/phases";
import { useScopeLinks } from "../scope/scope";
import { P95 } from "../stats/percentiles";
import { Value } from "../stats/Value";
import { Loaded } from "../ui/Loaded";
import { Panel } from "../ui/Panel";
import "./WhereTimeGoes.css";

const MOST_EXAMPLES = 3;

export function WhereTimeGoes({ metric = "ttft.visible" }: { metric?: string }) {
  return (
    <Panel
      title="Where the time goes"
      lead="Means of whole turns, because percentiles of phases do not add up."
    >
      <Loaded query={usePhases(metric)} height={250}>
        {({ typical, slow }) => {
          if (!typical || !slow) return <p className="muted">Not measured in these turns.</p>;
          const scale = Math.max(typical.total, slow.total);
          return (
            <>
              <BandBar title="Typical" ranks="P40 to P60" band={typical} scale={scale} />
              <BandBar title="Slow" ranks="P95 and up" band={slow} scale={scale} />
              <PhaseTables typical={typical} slow={slow} />
              {slow.turns === 1 && (
                <p className="note few-note">
                  The slow band holds only the slowest turn: P95 needs {P95.enough} turns or more.
                </p>
              )}
            </>
          );
        }}
      </Loaded>
      <PooledBasesNote metric="phase.prefill" has={[metric]} />
    </Panel>
  );
}

function BandBar(props: { title: string; ranks: string; band: Band; scale: number }) {
  const { title, ranks, band, scale } = props;
  const { page } = useScopeLinks();
  return (
    <div className="band">
      <div className="row band-head">
        <strong>
          {title} <Value value={band.total} />
        </strong>
        <span className="note">
          {ranks}, {formatTurns(band.turns)}
        </span>
        <span className="note band-examples">
          Examples
          {band.examples.slice(0, MOST_EXAMPLES).map((id, index) => (
            <Link key={id} href={page(`/turns/${id}`)} aria-label={`${title} example ${index + 1}`}>
              {index + 1}
            </Link>
          ))}
        </span>
      </div>
      <PhaseBar phases={band.phases} scale={scale} />
    </div>
  );
}

/** The phases in order, in two halves that sit side by side where there is room. */
function PhaseTables({ typical, slow }: { typical: Band; slow: Band }) {
  const timeIn = (band: Band, name: string) =>
    band.phases.find((phase) => phase.name === name)?.value;
  const rows = allPhases(useCatalogue())
    .map(({ name }) => ({ name, typical: timeIn(typical, name), slow: timeIn(slow, name) }))
    .filter((row) => row.typical !== undefined || row.slow !== undefined);
  const longest = Math.max(...slow.phases.map(({ value }) => value));
  const middle = Math.ceil(rows.length / 2);
  const halves = [rows.slice(0, middle), rows.slice(middle)].filter((half) => half.length > 0);

  return (
    <>
      <div className="phase-tables">
        {halves.map((half) => (
          <table key={half[0]?.name} className="ruled">
            <thead>
              <tr>
                <th scope="col">Phase</th>
                <th scope="col" className="number">
                  Typical
                </th>
                <th scope="col" className="number">
                  Slow
                </th>
              </tr>
            </thead>
            <tbody>
              {half.map((row) => (
                <tr key={row.name} data-longest={row.slow === longest}>
                  <th scope="row">
                    <PhaseName name={row.name} />
                  </th>
                  <td className="number">
                    <Value value={row.typical} />
                  </td>
                  <td className="number">
                    <Value value={row.slow} />
                  </td>
                </tr>
              ))}
            </tbody>
          </table>
        ))}
      </div>
      <CsvButton
        label="Where the time goes"
        rows={() =>
          rows.map((row) => ({ phase: row.name, typical_ms: row.typical, slow_ms: row.slow }))
        }
      />
    </>
  );
}
