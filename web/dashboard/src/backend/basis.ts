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
  const others = groups.filter(({ key }) => key !== FIRST_CHUNK);
  const hasContent = others.some(({ count }) => count > 0);
  return {
    count: groups.reduce((sum, { count }) => sum + count, 0),
    firstChunk: groups.find(({ key, count }) => key === FIRST_CHUNK && count > 0),
    /** Empty where no turn was timed to content. Failed turns have no basis, and stay in. */
    contentFilters: hasContent ? others.map(({ key }) => `server_basis:${key ?? ""}`) : [],
  };
}

/** Filters that keep first-chunk turns from being pooled with the others, where both occur. */
export function unpooledFilters(byBasis: Summary): string[] {
  const { firstChunk, contentFilters } = splitBases(byBasis);
  return firstChunk ? contentFilters : [];
}
