import { useCatalogue } from "../api/catalogue";
import { CsvButton } from "../csv/CsvButton";
import { statsCells } from "../csv/cells";
import { isoTime } from "../format/time";
import { t } from "../language/translate";
import { FewTurnsNote } from "../stats/FewTurnsNote";
import { StatsCells, StatsHeadings } from "../stats/StatsCells";
import { Table } from "../ui/Table";
import { type Comparison, type Names, SIDE_TITLES, SIDES } from "./types";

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
      <Table label={t("Sides")}>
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
                <span className="note">{SIDE_TITLES[side]}</span> {names[side]}
              </th>
              <StatsCells stats={comparison[side]} unit={metric.unit} />
            </tr>
          ))}
        </tbody>
      </Table>
      <CsvButton label={t("Sides compared")} rows={rows} />
      <FewTurnsNote stats={[comparison.before, comparison.after]} />
    </>
  );
}
