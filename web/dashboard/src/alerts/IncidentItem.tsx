import { Link } from "../address/Link";
import { Badge } from "../budgets/Badge";
import { formatMoment, formatSpan } from "../format/time";
import { type Incident, isOpen, type Message, sourceOf } from "./queries";

export function IncidentItem({ incident }: { incident: Incident }) {
  const { title, path, severity, opened_at, resolved_at, lines, finding, receiver } = incident;
  return (
    <li className="incident">
      <div className="row">
        {isOpen(incident) ? <Badge tone="bad">Firing</Badge> : <Badge tone="plain">Resolved</Badge>}
        <h3>
          <Link href={path}>{title}</Link>
        </h3>
        {sourceOf(incident) === "simulated" && <Badge tone="caution">Simulated</Badge>}
        <span className="note">
          {severity},{" "}
          {resolved_at === null
            ? `since ${formatMoment(opened_at)}`
            : formatSpan(opened_at, resolved_at)}
        </span>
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
        {incident.messages.map((message) => (
          <li key={message.id} className={message.error ? "undelivered" : undefined}>
            “{message.status}” to {receiver}: {describeDelivery(message)}
          </li>
        ))}
        {receiver && incident.messages.length === 0 && <li>Muted, so {receiver} was not told.</li>}
      </ul>
    </li>
  );
}

function describeDelivery({ delivery, attempts, error }: Message) {
  if (delivery.state === "delivered") return `delivered ${formatMoment(delivery.at)}.`;
  const trouble = error ? ` Attempt ${attempts}: ${error}.` : "";
  return delivery.state === "waiting"
    ? `due ${formatMoment(delivery.next_attempt_at)}.${trouble}`
    : `given up ${formatMoment(delivery.at)}.${trouble}`;
}
