import { type ReactNode, useState } from "react";
import { navigate, useAddress } from "../address/address";
import { formatSpan } from "../format/time";
import { t } from "../language/translate";
import { Select } from "../ui/Select";
import { Dates } from "./Dates";
import { useComparison } from "./queries";
import { Result } from "./Result";

/** An open range reaches a little past now. */
const SLACK_MS = 2000;

const CHOSEN = "chosen";
const EARLIER = [
  { name: "period", title: t("the period before") },
  { name: "1d", title: t("a day earlier") },
  { name: "7d", title: t("a week earlier") },
];

/** The range of the address against an earlier one. */
export function Periods({ metric, children }: { metric: string; children: ReactNode }) {
  const { params, hrefWith } = useAddress();
  const [editing, setEditing] = useState(false);
  const chosen = {
    before_from: params.get("before_from") || undefined,
    before_to: params.get("before_to") || undefined,
  };
  const earlier = chosen.before_from ? undefined : params.get("earlier") || "period";
  const query = useComparison({ metric, earlier, ...chosen });
  const { before, after } = query.data ?? {};
  const names = {
    before: before ? formatSpan(before.from, before.to) : "",
    after: after ? formatSpan(after.from, after.to) : "",
  };

  return (
    <>
      <div className="row compare-controls">
        {children}
        <span className="muted">{t("against")}</span>
        <Select
          label={t("Earlier period")}
          value={earlier ?? CHOSEN}
          options={earlier ? EARLIER : [...EARLIER, { name: CHOSEN, title: names.before }]}
          onChange={(name) =>
            navigate(hrefWith({ earlier: name, before_from: undefined, before_to: undefined }))
          }
        />
        <button
          type="button"
          className="button quiet"
          aria-expanded={editing}
          onClick={() => setEditing(!editing)}
        >
          {t("Set the dates")}
        </button>
      </div>
      {editing && query.data && <Dates comparison={query.data} />}
      {before && after && before.from < after.to && after.from < before.to - SLACK_MS && (
        <p className="notice">{t("The periods overlap, so they share turns and differ less.")}</p>
      )}
      <Result query={query} names={names} />
    </>
  );
}
