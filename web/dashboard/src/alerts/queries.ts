import { useQuery } from "@tanstack/react-query";
import { get } from "../api/request";
import type { AlertList, Incident } from "./types";

export const ALERTS_KEY = ["alerts"];

/** Alerts change as time passes, which the collector's revision does not show. */
const POLL_MS = 5000;

export function useAlerts() {
  return useQuery({
    queryKey: ALERTS_KEY,
    queryFn: ({ signal }) => get<AlertList>("alerts", {}, signal),
    refetchInterval: POLL_MS,
  });
}

export const isOpen = (incident: Incident) => incident.resolved_at === null;

export const sourceOf = ({ breaches }: Incident) => breaches[0]?.where.source?.join(" ") ?? "user";
