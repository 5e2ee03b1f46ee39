import { useScoped } from "../api/queries";
import type { Budgets, BudgetWaits } from "./types";

/** By default the configured budgets. `index` picks one, and `limit` previews another limit. */
export const useBudgets = (params: { preset?: string; index?: number; limit?: number } = {}) =>
  useScoped<Budgets>("budgets", params);

export const useBudgetWaits = () => useScoped<BudgetWaits>("budgets/waits", {});
