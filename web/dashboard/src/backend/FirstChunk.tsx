import type { ReactNode } from "react";
import { Link } from "../address/Link";
import { formatNumber, formatTurns } from "../format/value";
import { narrowed } from "../scope/narrowing";
import { useScope, useScopeLinks } from "../scope/scope";
import { FIRST_CHUNK_FILTER, splitBases, useBasesQuery } from "./basis";

const CAVEAT = "to the first chunk, which may be a frame without content";

/** Goes after a figure. `FirstChunkNote` explains it. */
export function FirstChunkMark() {
  const label = `timed ${CAVEAT}`;
  return (
    <span className="few-mark" role="img" aria-label={label} title={label}>
      †
    </span>
  );
}

export function FirstChunkNote({ subject, children }: { subject: string; children?: ReactNode }) {
  return (
    <p className="note few-note" data-note="first_chunk">
      {subject} {CAVEAT}. The first token can be much later. {children}
    </p>
  );
}

export function FirstChunkLink() {
  const { filters } = useScope();
  const { rescoped } = useScopeLinks();
  return (
    <Link href={rescoped({ filters: narrowed(filters, [FIRST_CHUNK_FILTER]) })}>See them</Link>
  );
}

/** Says how many of the turns behind a figure were timed to a first chunk, if any were. */
export function PooledBasesNote({ metric, has }: { metric: string; has?: string[] }) {
  const { filters } = useScope();
  const { rescoped } = useScopeLinks();
  const { data } = useBasesQuery(metric, has);
  if (!data) return null;

  const { count, firstChunk, contentFilters } = splitBases(data);
  if (!firstChunk) return null;
  if (contentFilters.length === 0) return <FirstChunkNote subject="The backend is timed" />;
  const share = `${formatNumber(firstChunk.count)} of ${formatTurns(count)}`;
  return (
    <FirstChunkNote subject={`In ${share}, the backend is timed`}>
      <Link href={rescoped({ filters: narrowed(filters, contentFilters) })}>Leave them out</Link>
    </FirstChunkNote>
  );
}
