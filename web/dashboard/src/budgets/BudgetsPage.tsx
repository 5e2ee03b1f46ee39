import { Alerts } from "../alerts/Alerts";
import { FiringNotice } from "../alerts/FiringNotice";
import type { Status } from "../api/types";
import { Scoped } from "../scope/Scoped";
import { BudgetsPanel } from "./BudgetsPanel";
import { Perception } from "./Perception";
import "./budgets.css";

/** Alerts stand outside the scope, so that a receiver can be tested before the first turn. */
export function BudgetsPage({ status }: { status: Status }) {
  return (
    <>
      <FiringNotice />
      <Scoped status={status}>
        <title>Budgets · Tokenglass</title>
        <h1 className="unseen">Budgets</h1>
        <BudgetsPanel />
        <Perception />
      </Scoped>
      <Alerts needsToken={status.login} />
    </>
  );
}
