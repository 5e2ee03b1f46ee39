import type { Stats } from "../api/types";
import { formatPart, formatTurns } from "../format/value";
import { t } from "../language/translate";
import { abandoned, failed } from "./outcomes";

/** What a percentile rests on, and what it leaves out. */
export function Counts({ stats }: { stats: Stats }) {
  const measured =
    stats.count === stats.turns ? formatTurns(stats.turns) : formatPart(stats.count, stats.turns);
  return (
    <span className="counts">
      <span>{t("{turns} measured", { turns: measured })}</span>{" "}
      <span>{t("{count} failed", { count: failed(stats) })}</span>{" "}
      <span>{t("{count} abandoned", { count: abandoned(stats) })}</span>
    </span>
  );
}
