import type { ReactNode } from "react";
import { Link } from "../address/Link";
import { formatPart } from "../format/value";
import { GAP, sentences, t } from "../language/translate";
import { narrowed } from "../scope/narrowing";
import { useScope, useScopeLinks } from "../scope/scope";
import { FIRST_CHUNK_FILTER, splitBases, useBasesQuery } from "./basis";

/** Goes after a figure. `FirstChunkNote` explains it. */
export function FirstChunkMark() {
  const label = t("timed to the first chunk, which may be a frame without content");
  return (
    <span className="few-mark" role="img" aria-label={label} title={label}>
      †
    </span>
  );
}

/** `statement` says what was timed to the first chunk. By default, the figures with a mark. */
export function FirstChunkNote({
  statement = t("† Timed to the first chunk."),
  children,
}: {
  statement?: string;
  children?: ReactNode;
}) {
  return (
    <p className="note few-note" data-note="first_chunk">
      {sentences(
        statement,
        t("That may be a frame without content, and the first token can be much later."),
      )}
      {GAP}
      {children}
    </p>
  );
}

export function FirstChunkLink() {
  const { filters } = useScope();
  const { rescoped } = useScopeLinks();
  return (
    <Link href={rescoped({ filters: narrowed(filters, [FIRST_CHUNK_FILTER]) })}>
      {t("See them")}
    </Link>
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
  if (contentFilters.length === 0) {
    return <FirstChunkNote statement={t("The backend is timed to the first chunk.")} />;
  }
  const share = formatPart(firstChunk.count, count);
  return (
    <FirstChunkNote
      statement={t("In {share}, the backend is timed to the first chunk.", { share })}
    >
      <Link href={rescoped({ filters: narrowed(filters, contentFilters) })}>
        {t("Leave them out")}
      </Link>
    </FirstChunkNote>
  );
}
