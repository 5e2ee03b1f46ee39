import type { Stats } from "../api/types";
import { PERCENTILES, type Percentile, restsOnTooFew } from "./percentiles";

interface Props {
  stats: Stats[];
  percentiles?: Percentile[];
  subject?: string;
}

export function FewTurnsNote({
  stats,
  percentiles = PERCENTILES,
  subject = "Too few turns",
}: Props) {
  const needs = percentiles
    .filter((percentile) => stats.some((one) => restsOnTooFew(one, percentile)))
    .map(({ title, enough }) => `${title} needs ${enough}`);
  if (needs.length === 0) return null;
  return (
    <p className="note few-note">
      * {subject} to rely on: {needs.join(", ")}.
    </p>
  );
}
