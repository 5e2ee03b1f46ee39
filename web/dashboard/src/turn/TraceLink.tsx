import type { Turn } from "../api/types";
import { t } from "../language/translate";

/** Leads to the same trace in another tool. The collector admits only web addresses. */
export function TraceLink({ turn, template }: { turn: Turn; template: string | null }) {
  const { trace_id, source } = turn.dimensions;
  // No other tool has a simulated trace.
  if (!template || !trace_id || source === "simulated") return null;
  const href = template.replaceAll("{trace_id}", trace_id);
  return (
    <a className="button trace-link" href={href} target="_blank" rel="noreferrer">
      {t("Open the trace")} <span aria-hidden="true">↗</span>
    </a>
  );
}
