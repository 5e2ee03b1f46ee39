import type { Stats } from "../api/types";
import { t } from "../language/translate";

/** With fewer turns than `enough`, a nearest-rank percentile is simply the worst turn. */
export const P50 = { key: "p50", title: "P50", enough: 0 } as const;
export const P95 = { key: "p95", title: "P95", enough: 20 } as const;
export const P99 = { key: "p99", title: "P99", enough: 100 } as const;

export const PERCENTILES = [P50, P95, P99];

export type Percentile = (typeof PERCENTILES)[number];

export const describeNeed = ({ title, enough }: Percentile) =>
  t("{rank} needs {count}", { rank: title, count: enough });

export function restsOnTooFew({ count }: Stats, { enough }: Percentile): boolean {
  return count > 0 && count < enough;
}
