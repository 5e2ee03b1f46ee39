// Cells that many exports share.

import type { Metric, Stats, Turn } from "../api/types";
import { isoTime } from "../format/time";
import { abandoned, failed } from "../stats/outcomes";
import type { CsvRow } from "./toCsv";

export function statsCells({ name, unit }: Metric, stats: Stats): CsvRow {
  const { p50, p95, p99, turns, count } = stats;
  const counts = { turns, measured: count, failed: failed(stats), abandoned: abandoned(stats) };
  return { metric: name, unit, p50, p95, p99, ...counts };
}

/** All that is known of a turn, under the catalogue's names. */
export function turnCells({ id, started_at, outcome, dimensions, metrics }: Turn): CsvRow {
  return { id, started_at: isoTime(started_at), outcome, ...dimensions, ...metrics };
}
