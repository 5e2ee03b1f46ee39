import { useSummary } from "../api/queries";
import { ANY_TURN, type Witnesses } from "../backend/witnesses";
import { formatTurns } from "../format/value";
import { GAP, rich, t } from "../language/translate";
import "../ui/hint.css";

const TRACE_HEADER = 'Server-Timing: traceparent;desc="00-…"';

/** Why turns did not join, and what to do about each reason. */
export function JoinAdvice({ witnesses: { client, server } }: { witnesses: Witnesses }) {
  const { data } = useSummary({ metric: ANY_TURN }, ["witness:client", "trace_id:"]);
  if (!data) return null;

  const untraced = Math.min(data.groups[0]?.turns ?? 0, client);
  const traced = client - untraced;
  return (
    <ul className="stack note joined-advice">
      {client === 0 && <li>{t("Every turn that a page reported has its spans.")}</li>}
      {untraced > 0 && (
        <li className="hint" data-advice="untraced">
          <strong>{t("No trace id in {turns}.", { turns: formatTurns(untraced) })}</strong>
          {GAP}
          {rich(
            "Have the backend return {header} or give the SDK `trace: true`. Across origins, CORS must expose that header or allow `traceparent`.",
            { header: <code>{TRACE_HEADER}</code> },
          )}
        </li>
      )}
      {traced > 0 && (
        <li className="hint" data-advice="traced">
          <strong>
            {t("A trace id but no spans in {turns}.", { turns: formatTurns(traced) })}
          </strong>
          {GAP}
          {server > 0 && (
            <>
              {rich(
                "Pass `traceparent` through every proxy and on to the model call, and give each request its own.",
              )}
              {GAP}
            </>
          )}
          {rich("Check the exporter's log and its sampler, and `/metrics` for refused exports.")}
        </li>
      )}
      {server > 0 && (
        <li className="hint" data-advice="server">
          <strong>{t("Server-only turns are left out of this page's figures.")}</strong>
          {GAP}
          {t(
            "That way no wait counts twice. Callers that are not pages, and turns that the SDK did not sample, belong there.",
          )}
        </li>
      )}
    </ul>
  );
}
