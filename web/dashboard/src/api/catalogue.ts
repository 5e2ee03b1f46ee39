import { createContext, use } from "react";
import type { Catalogue, Dimension, Metric, MetricGroup } from "./types";

export const CatalogueContext = createContext<Catalogue>({ metrics: [], dimensions: [] });

/** Titles, units and meanings. A name that the catalogue lacks stands for itself. */
export function useCatalogue() {
  const { metrics, dimensions } = use(CatalogueContext);
  return {
    dimensions,
    /** What a view may be split or filtered by. Sources are never pooled, so not that one. */
    segments: dimensions.filter(({ name }) => name !== "source"),
    group: (group: MetricGroup) => metrics.filter((metric) => metric.group === group),
    metric: (name: string): Metric =>
      metrics.find((metric) => metric.name === name) ?? {
        name,
        title: name,
        unit: "ms",
        group: "context",
        meaning: "",
      },
    dimension: (name: string): Dimension =>
      dimensions.find((dimension) => dimension.name === name) ?? {
        name,
        title: name,
        meaning: "",
        identifier: false,
      },
  };
}
