import { type FormEvent, type ReactNode, useState } from "react";
import { navigate, useAddress } from "../address/address";
import { formatSpan } from "../format/time";
import { Select } from "../ui/Select";
import { Result, useComparison } from "./Result";
import type { Comparison } from "./types";

const CHOSEN = "chosen";
const EARLIER = [
  { name: "period", title: "the period before" },
  { name: "1d", title: "a day earlier" },
  { name: "7d", title: "a week earlier" },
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
        <span className="muted">against</span>
        <Select
          label="Earlier period"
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
          Set the dates
        </button>
      </div>
      {editing && query.data && <Dates comparison={query.data} />}
      {before && after && before.from < after.to && after.from < before.to - SLACK_MS && (
        <p className="notice">The periods overlap, so they share turns and differ less.</p>
      )}
      <Result query={query} names={names} />
    </>
  );
}

/** An open range reaches a little past now. */
const SLACK_MS = 2000;

function Dates({ comparison: { before, after } }: { comparison: Comparison }) {
  const { hrefWith } = useAddress();
  // Live figures move a relative range on, which must not undo what is being typed.
  const [fields] = useState([
    { name: "before_from", label: "Before, from", time: before.from },
    { name: "before_to", label: "Before, to", time: before.to },
    { name: "from", label: "After, from", time: after.from },
    { name: "to", label: "After, to", time: after.to },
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
    <form className="row compare-dates" aria-label="Periods" onSubmit={apply}>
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
        Apply
      </button>
    </form>
  );
}

function localMinute(time: number): string {
  return new Date(time - new Date(time).getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}
