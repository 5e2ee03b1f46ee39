import { useCatalogue } from "../api/catalogue";
import type { Outcome, Turn } from "../api/types";
import { isServerOnly } from "../backend/witnesses";
import { formatValue } from "../format/value";
import { GAP, sentences, t } from "../language/translate";
import { isVoice, waitOf } from "../voice/waits";

const ENDINGS: Record<Exclude<Outcome, "ok">, string> = {
  error: t("The request failed."),
  truncated: t("The stream broke off before the reply was complete."),
  cancelled: t("The person stopped the reply or left the page."),
  interrupted: t("The person spoke over the reply."),
};

const CALLER_LEFT = t("The caller left before the reply was complete.");

const SWITCHES: Record<string, string> = {
  slow: t("The primary had been slow, so the tap sent this call to the standby."),
  no_answer: t("The primary gave no answer, so the tap switched to the standby."),
  rate_limited: t("The primary answered 429, so the tap switched to the standby."),
  server_error: t("The primary answered with a server error, so the tap switched to the standby."),
  failed: t("The tap tried the standby, which failed, so the result is the primary's."),
};

function describeEnding(turn: Turn, outcome: keyof typeof ENDINGS): string {
  if (outcome === "cancelled" && isServerOnly(turn)) return CALLER_LEFT;
  if (!isVoice(turn) || waitOf(turn) in turn.metrics) return ENDINGS[outcome];
  if (outcome === "interrupted") return t("The person spoke again before any reply.");
  return outcome === "cancelled" ? t("The person got no reply.") : ENDINGS[outcome];
}

/** Dimensions that change how a turn's figures should be read. */
export const FLAG_NOTES = {
  felt_slow: t("The person reported this turn as slow."),
  split: t("The agent took its turn while the person had more to say."),
  hidden: t("Browsers do not paint a hidden tab, so paint and frame figures may be missing."),
  clock_jump: t("The device slept or its clock moved, so timings are left out."),
};

export function TurnNotes({ turn }: { turn: Turn }) {
  const { outcome, dimensions, metrics } = turn;
  const catalogue = useCatalogue();
  const heading = (name: string) => (
    <strong>{t("{title}.", { title: catalogue.dimension(name).title })}</strong>
  );
  const flags = Object.entries(FLAG_NOTES).filter(([name]) => dimensions[name] === "true");
  return (
    <>
      {outcome !== "ok" && (
        <p className="notice" role="note" data-note="outcome">
          <strong>{describeEnding(turn, outcome)}</strong>
          {GAP}
          {sentences(
            metrics.waited !== undefined &&
              t("The turn lasted {time}.", { time: formatValue(metrics.waited) }),
            dimensions.status && t("The HTTP status was {status}.", { status: dimensions.status }),
          )}
        </p>
      )}
      {dimensions.standby && (
        <p className="notice" role="note" data-note="standby">
          {heading("standby")}
          {GAP}
          {SWITCHES[dimensions.standby]}
        </p>
      )}
      {flags.map(([name, note]) => (
        <p key={name} className="notice" role="note" data-note={name}>
          {heading(name)}
          {GAP}
          {note}
        </p>
      ))}
    </>
  );
}
