import { useEffect, useState } from "react";
import { useCatalogue } from "../api/catalogue";
import type { Unit } from "../api/types";
import { formatPart, formatTick } from "../format/value";
import { rich, t } from "../language/translate";
import { Loaded } from "../ui/Loaded";
import { Snippet } from "../ui/Snippet";
import { Attainment } from "./Attainment";
import { BudgetState } from "./BudgetState";
import { useBudgets } from "./queries";
import type { Budget } from "./types";

/** Each limit costs the collector a scan, so a drag asks only where it rests. */
const REST_MS = 120;

const ROUND = [10, 12, 15, 20, 25, 30, 40, 50, 60, 70, 80, 90];
const upTo = (most: number) => Array.from({ length: most + 1 }, (_, step) => step);
const powers = (...scales: number[]) => scales.flatMap((by) => ROUND.map((step) => step * by));

/** The slider's stops, and how a limit is typed. */
const SCALES: Record<Unit, { stops: number[]; suffix: string; typedPerUnit: number }> = {
  ms: { stops: powers(1, 10, 100, 1000), suffix: "ms", typedPerUnit: 1 },
  ratio: { stops: upTo(100).map((percent) => percent / 100), suffix: "%", typedPerUnit: 100 },
  fps: { stops: upTo(120), suffix: "fps", typedPerUnit: 1 },
  count: { stops: [...upTo(9), ...powers(1, 10, 100, 1000)], suffix: "", typedPerUnit: 1 },
};

const withoutDust = (value: number) => Number(value.toPrecision(12));

interface Props {
  budget: Budget;
  index: number;
  preset?: string;
}

export function Preview({ budget, index, preset }: Props) {
  const { unit } = useCatalogue().metric(budget.metric);
  const { stops: round, suffix, typedPerUnit } = SCALES[unit];
  const asTyped = (limit: number) => String(withoutDust(limit * typedPerUnit));
  const [typed, setTyped] = useState(asTyped(budget.limit));
  const limit = typed === "" ? budget.limit : withoutDust(Number(typed) / typedPerUnit);
  const stops = [...new Set([...round, budget.limit, limit])].sort((a, b) => a - b);

  const [rested, setRested] = useState(limit);
  useEffect(() => {
    const timer = setTimeout(() => setRested(limit), REST_MS);
    return () => clearTimeout(timer);
  }, [limit]);
  const query = useBudgets({ preset, index, limit: rested });

  return (
    <div className="stack trial">
      <div className="row">
        <input
          type="range"
          aria-label={t("Move the limit")}
          aria-valuetext={formatTick(limit, unit)}
          max={stops.length - 1}
          value={stops.indexOf(limit)}
          onChange={(event) => setTyped(asTyped(stops[event.target.valueAsNumber] ?? limit))}
        />
        <label className="row">
          <span className="unseen">{t("Limit")}</span>
          <input
            type="number"
            className="field"
            min={0}
            step="any"
            value={typed}
            onChange={(event) => setTyped(event.target.value)}
          />
          {suffix}
        </label>
      </div>
      <Loaded query={query} height={150}>
        {({ budgets: [tried] }) => tried && <Outcome tried={tried} unit={unit} />}
      </Loaded>
    </div>
  );
}

function Outcome({ tried, unit }: { tried: Budget; unit: Unit }) {
  const { state, limit, turns, misses, toml } = tried;
  return (
    <>
      <p role="status">
        <BudgetState state={state} />{" "}
        {t("At {limit}, {share} would pass.", {
          limit: formatTick(limit, unit),
          share: formatPart(turns - misses, turns),
        })}
      </p>
      <Attainment budget={tried} />
      <p className="note">
        {tried.preset
          ? rich(
              "Add this to `tokenglass.toml`, and restart the collector. It replaces the preset's rule.",
            )
          : rich(
              "Put this in place of the budget's entry in `tokenglass.toml`, and restart the collector.",
            )}
      </p>
      <Snippet name={t("the budget")} code={toml} />
    </>
  );
}
