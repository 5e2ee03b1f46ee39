import { keepPreviousData, useQuery } from "@tanstack/react-query";
import type { Params } from "../address/params";
import { scopeParams, useScope } from "../scope/scope";
import { get } from "./request";
import type {
  Catalogue,
  Histogram,
  Phases,
  Series,
  Status,
  Summary,
  TurnDetail,
  TurnList,
} from "./types";

/** Starts the key of every query whose answer can change when a turn is stored. */
export const DATA_KEY = "data";

const STATUS_POLL_MS = 1000;

export function useStatus() {
  return useQuery({
    queryKey: ["status"],
    queryFn: ({ signal }) => get<Status>("status", {}, signal),
    refetchInterval: STATUS_POLL_MS,
    refetchOnWindowFocus: true,
  });
}

export const useCatalogueQuery = () => useData<Catalogue>("catalogue");
export const useTurn = (id: string) => useData<TurnDetail>(`turns/${id}`);

export const useSummary = (params: Params) => useScoped<Summary>("summary", params);
export const useSeries = (metric: string) => useScoped<Series>("series", { metric });
export const useHistogram = (metric: string) => useScoped<Histogram>("histogram", { metric });
export const usePhases = (metric: string) => useScoped<Phases>("phases", { metric });
export const useTurns = (params: Params) => useScoped<TurnList>("turns", params);

/** Asks within the range, source and filters of the address. */
function useScoped<T>(route: string, params: Params) {
  return useData<T>(route, { ...scopeParams(useScope()), ...params });
}

function useData<T>(route: string, params: Params = {}) {
  return useQuery({
    queryKey: [DATA_KEY, route, params],
    queryFn: ({ signal }) => get<T>(route, params, signal),
    placeholderData: keepPreviousData,
  });
}
