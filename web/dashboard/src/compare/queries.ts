import type { Params } from "../address/params";
import { useScoped } from "../api/queries";
import type { Comparison } from "./types";

export const useComparison = (params: Params) => useScoped<Comparison>("compare", params);
