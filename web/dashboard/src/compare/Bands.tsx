import { DataTable } from "../charts/DataTable";
import { t } from "../language/translate";
import { PhaseBar } from "../phases/PhaseBar";
import { PhaseName } from "../phases/PhaseName";
import { Value } from "../stats/Value";
import { Panel } from "../ui/Panel";
import { NumberHeadings } from "../ui/Table";
import { type Comparison, type Names, SIDE_TITLES, SIDES } from "./types";

const BANDS = [
  { key: "typical", title: t("Typical") },
  { key: "slow", title: t("Slow") },
] as const;

/** Typical and slow turns of both sides, on one scale. A change in the tail shows only here. */
export function Bands({ comparison, names }: { comparison: Comparison; names: Names }) {
  const bars = BANDS.flatMap(({ key, title }) =>
    SIDES.flatMap((side) => {
      const band = comparison[side][key];
      return band?.phases.length
        ? { ...band, key, side, title: `${title} · ${SIDE_TITLES[side]}` }
        : [];
    }),
  );
  if (bars.length === 0) return null;

  const scale = Math.max(...bars.map(({ total }) => total));
  const phases = [...new Set(bars.flatMap((bar) => bar.phases.map(({ name }) => name)))];
  const rows = () =>
    bars.flatMap(({ key, side, phases }) =>
      phases.map(({ name, value }) => ({
        band: key,
        side,
        name: names[side],
        phase: name,
        mean_ms: value,
      })),
    );
  return (
    <Panel
      title={t("Where the time goes")}
      lead={t("Means of whole turns: P40 to P60, and P95 and up.")}
    >
      <div className="compare-bands">
        {bars.map((bar) => (
          <div key={bar.title} className="compare-band">
            <span className="note">{bar.title}</span>
            <PhaseBar phases={bar.phases} scale={scale} />
            <span className="number">
              <Value value={bar.total} />
            </span>
          </div>
        ))}
      </div>
      <DataTable label={t("Typical and slow turns compared")} rows={rows}>
        <thead>
          <tr>
            <th scope="col">{t("Phase")}</th>
            <NumberHeadings titles={bars.map(({ title }) => title)} />
          </tr>
        </thead>
        <tbody>
          {phases.map((name) => (
            <tr key={name}>
              <th scope="row">
                <PhaseName name={name} />
              </th>
              {bars.map((bar) => (
                <td key={bar.title} className="number">
                  <Value value={bar.phases.find((phase) => phase.name === name)?.value} />
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </DataTable>
    </Panel>
  );
}
