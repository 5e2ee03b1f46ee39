import type { Stats } from "../api/types";
import { formatNumber, formatTurns } from "../format/value";
import { abandoned, failed } from "./outcomes";

/** What a percentile rests on, and what it leaves out. */
export function Counts({ stats }: { stats: Stats }) {
  const measured = stats.count === stats.turns ? "" : `${formatNumber(stats.count)} of `;
  return (
    <span className="counts">
      <span>
        {measured}
        {formatTurns(stats.turns)} measured
      </span>{" "}
      <span>{formatNumber(failed(stats))} failed</span>{" "}
      <span>{formatNumber(abandoned(stats))} abandoned</span>
    </span>
  );
}
