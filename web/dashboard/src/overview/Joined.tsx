import { Link } from "../address/Link";
import { useSummary } from "../api/queries";
import { ANY_TURN, pageTurns, type Witnesses } from "../backend/witnesses";
import { formatNumber, formatTurns, formatValue, percentOf } from "../format/value";
import { splitFilter, useScope, useScopeLinks } from "../scope/scope";
import { Panel } from "../ui/Panel";
import "../setup/hint.css";
import "./Joined.css";

const KINDS = [
  { witness: "both", title: "Joined" },
  { witness: "client", title: "Client only" },
  { witness: "server", title: "Server only" },
] as const;

/** How many of the pages' turns have the backend's spans, and how to get more. */
export function Joined({ witnesses }: { witnesses: Witnesses }) {
  const { filters } = useScope();
  const { filtered } = useScopeLinks();
  // Under such a filter, the share would only describe the filter.
  if (filters.some((filter) => ["witness", "server_basis"].includes(splitFilter(filter)[0]))) {
    return null;
  }
  if (witnesses.both + witnesses.server === 0) {
    return (
      <p className="note" data-note="no-spans">
        These turns have no spans. Server-Timing is enough for queue and prefill. To see model
        calls, tools and retries too, send OTLP traces to <code>{location.origin}</code> or run{" "}
        <code>tokenglass tap</code>.
      </p>
    );
  }

  const fromPages = pageTurns(witnesses);
  // Rounded down, so that 100% means all.
  const share = Math.floor((1000 * witnesses.both) / fromPages) / 1000;
  return (
    <Panel title="Joined with spans" lead="A page's turn joins the backend's spans by trace id.">
      <div className="columns joined">
        <div className="stack">
          <p>
            <span className="figure">{formatValue(share, "ratio")}</span>{" "}
            <span className="muted">of the {formatTurns(fromPages)} that pages reported</span>
          </p>
          <div className="wait-track wait-backend">
            <div style={{ width: percentOf(witnesses.both, fromPages) }} />
          </div>
          <ul className="row joined-counts">
            {KINDS.map(({ witness, title }) => (
              <li key={witness} data-witness={witness}>
                {witnesses[witness] > 0 ? (
                  <Link href={filtered(`witness:${witness}`)}>{title}</Link>
                ) : (
                  title
                )}{" "}
                <strong>{formatNumber(witnesses[witness])}</strong>
              </li>
            ))}
          </ul>
        </div>
        <Advice witnesses={witnesses} />
      </div>
    </Panel>
  );
}

function Advice({ witnesses: { client, server } }: { witnesses: Witnesses }) {
  const { data } = useSummary({ metric: ANY_TURN }, ["witness:client", "trace_id:"]);
  if (!data) return null;

  const untraced = Math.min(data.groups[0]?.turns ?? 0, client);
  const traced = client - untraced;
  return (
    <ul className="stack note joined-advice">
      {client === 0 && <li>Every turn that a page reported has its spans.</li>}
      {untraced > 0 && (
        <li className="hint" data-advice="untraced">
          <strong>No trace id in {formatTurns(untraced)}.</strong> Have the backend return{" "}
          <code>Server-Timing: traceparent;desc="00-…"</code> or give the SDK{" "}
          <code>trace: true</code>. Across origins, CORS must expose that header or allow{" "}
          <code>traceparent</code>.
        </li>
      )}
      {traced > 0 && (
        <li className="hint" data-advice="traced">
          <strong>A trace id but no spans in {formatTurns(traced)}.</strong>{" "}
          {server > 0 && (
            <>
              Pass <code>traceparent</code> through every proxy and on to the model call, and give
              each request its own.{" "}
            </>
          )}
          Check the exporter's log and its sampler, and <code>/metrics</code> for refused exports.
        </li>
      )}
      {server > 0 && (
        <li className="hint" data-advice="server">
          <strong>Server-only turns are left out of this page's figures,</strong> so that no wait
          counts twice. Callers that are not pages, and turns that the SDK did not sample, belong
          there.
        </li>
      )}
    </ul>
  );
}
