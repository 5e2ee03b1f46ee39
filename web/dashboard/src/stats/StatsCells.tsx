// The columns of any table whose rows are groups of turns.

import type { Stats, Unit } from "../api/types";
import { formatNumber } from "../format/value";
import { abandoned, failed } from "./outcomes";
import { PercentileValue } from "./PercentileValue";
import { PERCENTILES } from "./percentiles";

const COUNTS = [
  { title: "Turns", of: (stats: Stats) => stats.turns },
  { title: "Measured", of: (stats: Stats) => stats.count },
  { title: "Failed", of: failed },
  { title: "Abandoned", of: abandoned },
];

export function StatsHeadings() {
  return [...PERCENTILES, ...COUNTS].map(({ title }) => (
    <th key={title} scope="col" className="number">
      {title}
    </th>
  ));
}

export function StatsCells({ stats, unit }: { stats: Stats; unit: Unit }) {
  return (
    <>
      {PERCENTILES.map((percentile) => (
        <td key={percentile.key} className="number">
          <PercentileValue stats={stats} percentile={percentile} unit={unit} />
        </td>
      ))}
      {COUNTS.map(({ title, of }) => (
        <td key={title} className="number muted">
          {formatNumber(of(stats))}
        </td>
      ))}
    </>
  );
}
