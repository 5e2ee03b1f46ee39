import { Link } from "../address/Link";
import { useCatalogue } from "../api/catalogue";
import { SEVERITIES } from "../budgets/format";
import { formatMoment, formatSpan } from "../format/time";
import { listed, sentences, t } from "../language/translate";
import { wording } from "../language/wording";
import { Badge } from "../ui/Badge";
import { isOpen, sourceOf } from "./queries";
import type { Incident, Message } from "./types";

export function IncidentItem({ incident }: { incident: Incident }) {
  const { path, severity, opened_at, resolved_at, receiver, messages } = incident;
  const { title, lines, finding } = wording.incident(incident, useCatalogue());
  const time =
    resolved_at === null
      ? t("since {time}", { time: formatMoment(opened_at) })
      : formatSpan(opened_at, resolved_at);
  return (
    <li className="incident">
      <div className="row">
        {isOpen(incident) ? (
          <Badge tone="bad">{t("Firing")}</Badge>
        ) : (
          <Badge tone="plain">{t("Resolved")}</Badge>
        )}
        <h3>
          <Link href={path}>{title}</Link>
        </h3>
        {sourceOf(incident) === "simulated" && <Badge tone="caution">{t("Simulated")}</Badge>}
        <span className="note">{listed([SEVERITIES[severity], time])}</span>
      </div>
      {finding && (
        <p>
          {finding.summary} <span className="muted">{finding.remedy}</span>
        </p>
      )}
      <ul className="note">
        {lines.map((line) => (
          <li key={line}>{line}</li>
        ))}
        {messages.map((message) => (
          <li key={message.id} className={message.error ? "undelivered" : undefined}>
            {describeDelivery(message, receiver ?? "")}
          </li>
        ))}
        {receiver && messages.length === 0 && (
          <li>{t("Muted, so {receiver} was not told.", { receiver })}</li>
        )}
      </ul>
    </li>
  );
}

function describeDelivery({ status, delivery, attempts, error }: Message, receiver: string) {
  const news = status === "firing" ? t("Firing") : t("Resolved");
  const time = formatMoment(delivery.state === "waiting" ? delivery.next_attempt_at : delivery.at);
  const values = { news, receiver, time };
  if (delivery.state === "delivered") return t("“{news}” to {receiver}: delivered {time}.", values);
  return sentences(
    delivery.state === "waiting"
      ? t("“{news}” to {receiver}: due {time}.", values)
      : t("“{news}” to {receiver}: given up {time}.", values),
    error && t("Attempt {attempts}: {error}.", { attempts, error }),
  );
}
