import { Link } from "../address/Link";
import { useCatalogue } from "../api/catalogue";
import { usePhases } from "../api/queries";
import type { Band } from "../api/types";
import { PooledBasesNote } from "../backend/FirstChunk";
import { CsvButton } from "../csv/CsvButton";
import { formatTurns } from "../format/value";
import { listed, t } from "../language/translate";
import { PhaseBar } from "../phases/PhaseBar";
import { PhaseName } from "../phases/PhaseName";
import { allPhases } from "../phases/phases";
import { useScopeLinks } from "../scope/scope";
import { P95 } from "../stats/percentiles";
import { Value } from "../stats/Value";
import { Loaded } from "../ui/Loaded";
import { Panel } from "../ui/Panel";
import { NumberHeadings } from "../ui/Table";
import "./WhereTimeGoes.css";

const MOST_EXAMPLES = 3;

export function WhereTimeGoes({ metric = "ttft.visible" }: { metric?: string }) {
  return (
    <Panel
      title={t("Where the time goes")}
      lead={t("Means of whole turns, because percentiles of phases do not add up.")}
    >
      <Loaded query={usePhases(metric)} height={250}>
        {({ typical, slow }) => {
          if (!typical || !slow)
            return <p className="muted">{t("Not measured in these turns.")}</p>;
          const scale = Math.max(typical.total, slow.total);
          return (
            <>
              <BandBar title={t("Typical")} ranks={t("P40 to P60")} band={typical} scale={scale} />
              <BandBar title={t("Slow")} ranks={t("P95 and up")} band={slow} scale={scale} />
              <PhaseTables typical={typical} slow={slow} />
              {slow.turns === 1 && (
                <p className="note few-note">
                  {t(
                    "The slow band holds only the slowest turn: P95 needs {count} turns or more.",
                    { count: P95.enough },
                  )}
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
        <span className="note">{listed([ranks, formatTurns(band.turns)])}</span>
        <span className="note band-examples">
          {t("Examples")}
          {band.examples.slice(0, MOST_EXAMPLES).map((id, index) => (
            <Link
              key={id}
              href={page(`/turns/${id}`)}
              aria-label={t("{band} example {number}", { band: title, number: index + 1 })}
            >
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
                <th scope="col">{t("Phase")}</th>
                <NumberHeadings titles={[t("Typical"), t("Slow")]} />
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
        label={t("Where the time goes")}
        rows={() =>
          rows.map((row) => ({ phase: row.name, typical_ms: row.typical, slow_ms: row.slow }))
        }
      />
    </>
  );
}
