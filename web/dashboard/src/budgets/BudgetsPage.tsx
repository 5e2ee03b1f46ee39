import { Alerts } from "../alerts/Alerts";
import { FiringNotice } from "../alerts/FiringNotice";
import type { Status } from "../api/types";
import { t } from "../language/translate";
import { Scoped } from "../scope/Scoped";
import { PageTitle } from "../ui/PageTitle";
import { BudgetsPanel } from "./BudgetsPanel";
import { Perception } from "./Perception";
import "./budgets.css";

/** Alerts stand outside the scope, so that a receiver can be tested before the first turn. */
export function BudgetsPage({ status }: { status: Status }) {
  return (
    <>
      <FiringNotice />
      <Scoped status={status}>
        <PageTitle title={t("Budgets")} asHeading />
        <BudgetsPanel />
        <Perception />
      </Scoped>
      <Alerts needsToken={status.login} />
    </>
  );
}
