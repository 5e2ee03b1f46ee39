import { type FormEvent, useState } from "react";
import { navigate, useAddress } from "../address/address";
import { t } from "../language/translate";
import type { Comparison } from "./types";

export function Dates({ comparison: { before, after } }: { comparison: Comparison }) {
  const { hrefWith } = useAddress();
  // Live figures move a relative range on, which must not undo what is being typed.
  const [fields] = useState([
    { name: "before_from", label: t("Before, from"), time: before.from },
    { name: "before_to", label: t("Before, to"), time: before.to },
    { name: "from", label: t("After, from"), time: after.from },
    { name: "to", label: t("After, to"), time: after.to },
  ]);

  function apply(event: FormEvent<HTMLFormElement>) {
    event.preventDefault();
    const times = [...new FormData(event.currentTarget)].map(([name, local]) => [
      name,
      new Date(String(local)).toISOString(),
    ]);
    navigate(hrefWith({ ...Object.fromEntries(times), earlier: undefined }));
  }

  return (
    <form className="row compare-dates" aria-label={t("Periods")} onSubmit={apply}>
      {fields.map(({ name, label, time }) => (
        <label key={name} className="note">
          {label}
          <input
            className="field"
            type="datetime-local"
            name={name}
            defaultValue={localMinute(time)}
            required
          />
        </label>
      ))}
      <button type="submit" className="button primary">
        {t("Apply")}
      </button>
    </form>
  );
}

function localMinute(time: number): string {
  return new Date(time - new Date(time).getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}
