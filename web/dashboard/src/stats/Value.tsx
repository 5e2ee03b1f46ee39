import type { Unit } from "../api/types";
import { splitValue, UNKNOWN } from "../format/value";
import { t } from "../language/translate";
import "./stats.css";

/** A measurement with a quiet unit, or a dash when it is unknown. */
export function Value({ value, unit = "ms" }: { value: number | null | undefined; unit?: Unit }) {
  if (value == null) {
    return (
      <span className="muted" role="img" aria-label={t("not measured")} title={t("Not measured")}>
        {UNKNOWN}
      </span>
    );
  }
  const [figure, suffix] = splitValue(value, unit);
  return (
    <span>
      {figure}
      <span className="unit">{suffix}</span>
    </span>
  );
}
