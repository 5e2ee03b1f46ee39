import { useState } from "react";
import { CsvButton } from "../csv/CsvButton";
import { formatMoment, isoTime } from "../format/time";
import { sentences, t } from "../language/translate";
import { Loaded } from "../ui/Loaded";
import { Panel } from "../ui/Panel";
import { Snippet } from "../ui/Snippet";
import { Actions } from "./Actions";
import { IncidentItem } from "./IncidentItem";
import { sourceOf, useAlerts } from "./queries";
import type { Incident } from "./types";
import "./alerts.css";

const SHOWN_AT_FIRST = 8;

const EXAMPLE = `[receivers.team]
kind = "slack" # or "feishu", "webhook"
url_env = "SLACK_WEBHOOK_URL"

[[budgets]]
preset = "chat"
receiver = "team"`;

export function Alerts({ needsToken }: { needsToken: boolean }) {
  const query = useAlerts();
  const checkedAt = query.data?.checked_at;
  const lead = sentences(
    t("All incidents, whatever the range and filters."),
    checkedAt && t("Last checked {time}.", { time: formatMoment(checkedAt) }),
  );
  return (
    <div id="alerts">
      <Panel title={t("Alerts")} lead={lead}>
        <Loaded query={query} height={80}>
          {({ receivers, muted_until, incidents }) => (
            <>
              {receivers.length > 0 ? (
                <Actions receivers={receivers} mutedUntil={muted_until} needsToken={needsToken} />
              ) : (
                <details>
                  <summary>{t("No receiver is set, so alerts show only here. Add one")}</summary>
                  <Snippet name={t("the receiver")} code={EXAMPLE} />
                </details>
              )}
              <History incidents={incidents} />
            </>
          )}
        </Loaded>
      </Panel>
    </div>
  );
}

function History({ incidents }: { incidents: Incident[] }) {
  const [showsAll, setShowsAll] = useState(false);
  if (incidents.length === 0) return <p className="muted">{t("No alert has fired.")}</p>;
  const shown = showsAll ? incidents : incidents.slice(0, SHOWN_AT_FIRST);
  return (
    <>
      <ul>
        {shown.map((incident) => (
          <IncidentItem key={incident.id} incident={incident} />
        ))}
      </ul>
      {shown.length < incidents.length && (
        <button type="button" className="button" onClick={() => setShowsAll(true)}>
          {t("Show all {count}", { count: incidents.length })}
        </button>
      )}
      <CsvButton label={t("Alerts")} rows={() => incidents.map(toCells)} />
    </>
  );
}

function toCells(incident: Incident) {
  const { id, title, severity, receiver, opened_at, resolved_at, lines, finding } = incident;
  return {
    source: sourceOf(incident),
    id,
    title,
    severity,
    receiver,
    opened_at: isoTime(opened_at),
    resolved_at: resolved_at === null ? null : isoTime(resolved_at),
    breaches: lines.join(" "),
    finding: finding?.summary,
  };
}
