import { Link } from "../address/Link";
import { formatMoment, formatSpan } from "../format/time";
import { locale } from "../language/language";
import { t } from "../language/translate";
import { Chip } from "./Chip";
import { DEFAULT_FROM, useScope, useScopeLinks } from "./scope";

const PRESETS = [
  { from: "-15m", title: t("15 min") },
  { from: "-1h", title: t("1 hour") },
  { from: "-24h", title: t("24 hours") },
  { from: "-7d", title: t("7 days") },
  { from: "-30d", title: t("30 days") },
];

export function RangePicker() {
  const { from = DEFAULT_FROM, to } = useScope();
  const { rescoped } = useScopeLinks();
  const chosen = to ? undefined : PRESETS.find((preset) => preset.from === from);
  return (
    <>
      <nav className="choices" aria-label={t("Time range")}>
        {PRESETS.map((preset) => (
          <Link
            key={preset.from}
            className="choice"
            href={rescoped({ from: preset.from, to: undefined })}
            aria-current={preset === chosen}
          >
            {preset.title}
          </Link>
        ))}
      </nav>
      {!chosen && (
        <Chip
          action={t("Clear range")}
          text={describeRange(from, to)}
          href={rescoped({ from: undefined, to: undefined })}
        />
      )}
    </>
  );
}

const UNITS: Record<string, string> = { s: "second", m: "minute", h: "hour", d: "day", w: "week" };

function describeRange(from: string, to = "now"): string {
  const [, count, letter = ""] = /^-(\d+)([a-z])$/.exec(from) ?? [];
  const unit = UNITS[letter];
  if (unit && to === "now") {
    const time = Number(count).toLocaleString(locale, { style: "unit", unit, unitDisplay: "long" });
    return t("Last {time}", { time });
  }
  const [start, end] = [parseMoment(from), parseMoment(to)];
  if (start && end && start < end) return formatSpan(start, end);
  const name = (text: string, time?: number) =>
    time ? formatMoment(time) : text === "now" ? t("now") : text;
  return t("{from} to {to}", { from: name(from, start), to: name(to, end) });
}

/** `Date.parse` would make a date of a relative time too. */
function parseMoment(text: string): number | undefined {
  return (/^\d{4}-/.test(text) && Date.parse(text)) || undefined;
}
