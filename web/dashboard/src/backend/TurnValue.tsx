import { useCatalogue } from "../api/catalogue";
import type { Turn } from "../api/types";
import { Value } from "../stats/Value";
import { restsOnFirstChunk } from "./basis";
import { FirstChunkMark } from "./FirstChunk";

/** One of a turn's metrics, marked where it may be too early. */
export function TurnValue({ turn, metric }: { turn: Turn; metric: string }) {
  const { unit } = useCatalogue().metric(metric);
  return (
    <>
      <Value value={turn.metrics[metric]} unit={unit} />
      {restsOnFirstChunk(turn, metric) && <FirstChunkMark />}
    </>
  );
}
