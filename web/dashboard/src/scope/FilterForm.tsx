import { useState } from "react";
import { navigate } from "../address/address";
import { useCatalogue } from "../api/catalogue";
import { useSummary } from "../api/queries";
import { ANY_TURN } from "../backend/witnesses";
import { t } from "../language/translate";
import { QueryError } from "../ui/ErrorNotice";
import { Select } from "../ui/Select";
import { scopeParams, useScope, useScopeLinks, withoutDimension } from "./scope";

export function FilterForm({ onDone }: { onDone: () => void }) {
  const { segments } = useCatalogue();
  const scope = useScope();
  const { filtered } = useScopeLinks();
  const [dimension, setDimension] = useState(segments[0]?.name ?? "");

  // A second value of one dimension widens the view, so its own filters must not hide the choices.
  const within = scopeParams(withoutDimension(scope, dimension));
  const values = useSummary({
    ...within,
    metric: ANY_TURN,
    by: dimension,
  });
  const groups = values.data?.by === dimension ? values.data.groups : [];

  return (
    <form
      className="add-filter row"
      aria-label={t("New filter")}
      onKeyDown={(event) => event.key === "Escape" && onDone()}
      onSubmit={(event) => {
        event.preventDefault();
        navigate(filtered(`${dimension}:${new FormData(event.currentTarget).get("value")}`));
        onDone();
      }}
    >
      <Select label={t("Dimension")} value={dimension} options={segments} onChange={setDimension} />
      <select className="field" name="value" aria-label={t("Value")}>
        {groups.map(({ key }) => (
          <option key={key ?? ""} value={key ?? ""}>
            {key ?? t("not set")}
          </option>
        ))}
      </select>
      <button type="submit" className="button primary" disabled={groups.length === 0}>
        {t("Apply")}
      </button>
      <QueryError error={values.error} />
    </form>
  );
}
