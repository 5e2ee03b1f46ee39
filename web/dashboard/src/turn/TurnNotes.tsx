import { useCatalogue } from "../api/catalogue";
import type { Outcome, Turn } from "../api/types";
import { formatValue } from "../format/value";

const ENDINGS: Record<Exclude<Outcome, "ok">, string> = {
  error: "The request failed.",
  truncated: "The stream broke off before the reply was complete.",
  cancelled: "The person stopped the reply or left the page.",
  interrupted: "The person spoke over the reply.",
};

/** Dimensions that change how a turn's figures should be read. */
const FLAGS = ["felt_slow", "hidden", "clock_jump"];

export function TurnNotes({ turn: { outcome, dimensions, metrics } }: { turn: Turn }) {
  const catalogue = useCatalogue();
  const flags = FLAGS.filter((name) => dimensions[name] === "true").map(catalogue.dimension);
  return (
    <>
      {outcome !== "ok" && (
        <p className="notice" role="note" data-note="outcome">
          <strong>{ENDINGS[outcome]}</strong>
          {metrics.waited !== undefined && ` The turn lasted ${formatValue(metrics.waited)}.`}
          {dimensions.status && ` The HTTP status was ${dimensions.status}.`}
        </p>
      )}
      {flags.map(({ name, title, meaning }) => (
        <p key={name} className="notice" role="note" data-note={name}>
          <strong>{title}.</strong> {meaning}
        </p>
      ))}
    </>
  );
}
