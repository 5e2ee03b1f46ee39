import { useCatalogue } from "../api/catalogue";
import { CsvButton } from "../csv/CsvButton";
import { isoTime, statsCells } from "../csv/cells";
import { FewTurnsNote } from "../stats/FewTurnsNote";
import { StatsCells, StatsHeadings } from "../stats/StatsCells";
import { type Comparison, type Names, SIDES } from "./types";

/** Each side's percentiles, with the turns that they leave out. */
export function Sides({ comparison, names }: { comparison: Comparison; names: Names }) {
  const metric = useCatalogue().metric(comparison.metric);
  const rows = () =>
    SIDES.map((side) => {
      const { from, to } = comparison[side];
      const cells = statsCells(metric, comparison[side]);
      return { side, name: names[side], from: isoTime(from), to: isoTime(to), ...cells };
    });
  return (
    <>
      <div className="scrolls">
        <table className="ruled" aria-label="Sides">
          <thead>
            <tr>
              <td />
              <StatsHeadings />
            </tr>
          </thead>
          <tbody>
            {SIDES.map((side) => (
              <tr key={side} data-side={side}>
                <th scope="row" className="compare-name">
                  <span className="note">{side}</span> {names[side]}
                </th>
                <StatsCells stats={comparison[side]} unit={metric.unit} />
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <CsvButton label="Sides compared" rows={rows} />
      <FewTurnsNote stats={[comparison.before, comparison.after]} />
    </>
  );
}
