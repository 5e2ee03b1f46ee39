import { useSummary } from "../api/queries";
import type { Summary, Turn } from "../api/types";

const FIRST_CHUNK = "first_chunk";

export const FIRST_CHUNK_FILTER = `server_basis:${FIRST_CHUNK}`;

/** The figures that end at, or are cut from, the backend's first output. */
export const BASIS_METRICS = ["ttft.server", "phase.queue", "phase.prefill"];

export const isOnFirstChunk = ({ dimensions }: Turn) => dimensions.server_basis === FIRST_CHUNK;

export const restsOnFirstChunk = (turn: Turn, metric: string) =>
  isOnFirstChunk(turn) && BASIS_METRICS.includes(metric) && metric in turn.metrics;

export const useBasesQuery = (metric: string, has: string[] = []) =>
  useSummary({ metric, has, by: "server_basis" });

/** Tells the turns that were timed to a first chunk from those timed to real content. */
export function splitBases({ groups }: Summary) {
  const measured = groups.filter(({ count }) => count > 0);
  return {
    count: measured.reduce((sum, { count }) => sum + count, 0),
    firstChunk: measured.find(({ key }) => key === FIRST_CHUNK),
    contentFilters: measured
      .filter(({ key }) => key !== FIRST_CHUNK)
      .map(({ key }) => `server_basis:${key ?? ""}`),
  };
}
