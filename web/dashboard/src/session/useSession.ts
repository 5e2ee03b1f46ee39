import { useQuery } from "@tanstack/react-query";
import { DATA_KEY } from "../api/queries";
import { get } from "../api/request";
import type { Source, Turn, TurnList } from "../api/types";
import { isoTime } from "../format/time";
import { isVoice } from "../voice/waits";

export const MOST_TURNS = 1000;
/** More would not fit in one address. */
const MOST_TRACES = 50;
const DAY_MS = 86_400_000;

export interface Session {
  /** Oldest first. */
  turns: Turn[];
  isCutShort: boolean;
}

/** The turns of a session within a day of `at`, or without it in the last 30 days. */
export function useSession(id: string, source: Source, at?: number) {
  const range = at ? { from: isoTime(at - DAY_MS), to: isoTime(at + DAY_MS) } : { from: "-30d" };
  return useQuery({
    queryKey: [DATA_KEY, "session", id, source, range],
    queryFn: async ({ signal }): Promise<Session> => {
      const list = (filters: string[]) => {
        const where = [`source:${source}`, ...filters];
        return get<TurnList>("turns", { ...range, where, limit: MOST_TURNS }, signal);
      };
      const named = await list([`session:${id}`]);
      // An exchange that no beacon joined has the agent's name for the session, and the same trace.
      const traces = named.turns.filter(isVoice).flatMap((turn) => turn.dimensions.trace_id ?? []);
      const filters = [...new Set(traces)].slice(0, MOST_TRACES).map((one) => `trace_id:${one}`);
      const traced = filters.length > 0 ? (await list(filters)).turns : [];
      const byId = new Map([...named.turns, ...traced].map((turn) => [turn.id, turn]));
      return {
        turns: [...byId.values()].sort((a, b) => a.started_at - b.started_at),
        isCutShort: named.total > named.turns.length,
      };
    },
  });
}
