import { useState } from "react";
import { Link } from "../address/Link";
import { useCatalogue } from "../api/catalogue";
import { CsvButton } from "../csv/CsvButton";
import { formatValue, UNKNOWN } from "../format/value";
import { listed, t } from "../language/translate";
import { narrowed } from "../scope/narrowing";
import { toSource, useScope, useScopeLinks } from "../scope/scope";
import { Attainment } from "./Attainment";
import { BudgetState } from "./BudgetState";
import { SEVERITIES, toFilters } from "./format";
import { Preview } from "./Preview";
import type { Budget } from "./types";

export function BudgetsTable({ budgets, preset }: { budgets: Budget[]; preset?: string }) {
  return (
    <>
      <table className="ruled budgets">
        <thead>
          <tr>
            <th scope="col">{t("Budget")}</th>
            <th scope="col">{t("State")}</th>
            <th scope="col" className="number">
              {t("Actual")}
            </th>
            <th scope="col">{t("Turns within the limit")}</th>
            <th scope="col" className="number">
              {t("Misses")}
            </th>
            <th scope="col">{t("Alerts")}</th>
            <td />
          </tr>
        </thead>
        <tbody>
          {budgets.map((budget, index) => (
            <Row key={budget.toml} budget={budget} index={index} preset={preset} />
          ))}
        </tbody>
      </table>
      <CsvButton
        label={t("Budgets")}
        rows={() =>
          budgets.map(({ toml: _, where, ...figures }) => ({
            ...(where.source && { source: where.source.join(" ") }),
            ...figures,
            where: toFilters(where).join(" "),
          }))
        }
      />
    </>
  );
}

function Row({ budget, index, preset }: { budget: Budget; index: number; preset?: string }) {
  const [isTrying, setTrying] = useState(false);
  const { rule, metric, where, state, value, turns, misses, failed, abandoned } = budget;
  const catalogue = useCatalogue();
  const name = catalogue.budget(budget);
  const { unit, meaning } = catalogue.metric(metric);
  const worstTurns = useWorstTurnsLink(budget);
  return (
    <>
      <tr className="budget" data-budget={metric}>
        <th scope="row">
          <Link href={worstTurns} title={meaning}>
            {name}
          </Link>
          <div className="note">
            <code>{[rule, ...toFilters(where)].join(" · ")}</code>
          </div>
        </th>
        <td>
          <BudgetState state={state} />
        </td>
        <td className="number">
          {state === "missed" && value === null ? t("Failed") : formatValue(value, unit)}{" "}
          <span className="note">{budget.quantile.replace("p", "P")}</span>
        </td>
        <td>
          <Attainment budget={budget} />
        </td>
        <td className="number" data-title={t("Misses")}>
          {turns ? t("{part} of {whole}", { part: misses, whole: turns }) : UNKNOWN}
          <div className="note">
            {listed([
              failed && t("{count} failed", { count: failed }),
              abandoned && t("{count} abandoned", { count: abandoned }),
            ])}
          </div>
        </td>
        <td className="note">
          {preset
            ? UNKNOWN
            : listed([SEVERITIES[budget.severity], budget.receiver ?? t("no receiver")])}
        </td>
        <td className="number">
          <button
            type="button"
            className="button"
            aria-expanded={isTrying}
            onClick={() => setTrying(!isTrying)}
          >
            {t("Try a limit")}
            <span className="unseen">: {name}</span>
          </button>
        </td>
      </tr>
      {isTrying && (
        <tr className="budget-trial">
          <td colSpan={7}>
            <Preview budget={budget} index={index} preset={preset} />
          </td>
        </tr>
      )}
    </>
  );
}

function useWorstTurnsLink({ where: { source, ...own }, metric, sign }: Budget) {
  const scope = useScope();
  const filters = narrowed(scope.filters, toFilters(own));
  return useScopeLinks().page(
    "/turns",
    { filters, source: toSource(source?.[0]) ?? scope.source },
    { kind: own.kind?.[0], sort: metric, order: sign.startsWith(">") ? "asc" : undefined },
  );
}
