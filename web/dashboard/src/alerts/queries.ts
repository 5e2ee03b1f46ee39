import { useQuery } from "@tanstack/react-query";
import { get } from "../api/request";
import type { Severity, Where } from "../budgets/types";

export const ALERTS_KEY = ["alerts"];

/** Alerts change as time passes, which the collector's revision does not show. */
const POLL_MS = 5000;

export interface Message {
  id: string;
  status: "firing" | "resolved";
  delivery:
    | { state: "waiting"; next_attempt_at: number }
    | { state: "delivered" | "given_up"; at: number };
  attempts: number;
  error: string | null;
}

export interface Incident {
  id: string;
  title: string;
  lines: string[];
  path: string;
  opened_at: number;
  resolved_at: number | null;
  severity: Severity;
  receiver: string | null;
  breaches: { where: Where }[];
  finding: { cause: string; summary: string; remedy: string } | null;
  messages: Message[];
}

export interface AlertList {
  checked_at: number | null;
  muted_until: number | null;
  receivers: { name: string; kind: string }[];
  incidents: Incident[];
}

export function useAlerts() {
  return useQuery({
    queryKey: ALERTS_KEY,
    queryFn: ({ signal }) => get<AlertList>("alerts", {}, signal),
    refetchInterval: POLL_MS,
  });
}

export const isOpen = (incident: Incident) => incident.resolved_at === null;

export const sourceOf = ({ breaches }: Incident) => breaches[0]?.where.source?.join(" ") ?? "user";
