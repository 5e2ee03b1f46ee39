import { createContext, use } from "react";
import { wording } from "../language/wording";
import type { Catalogue, Dimension, Metric, MetricGroup } from "./types";

export type Titles = ReturnType<typeof titlesOf>;

/** Titles, units and meanings in the reader's language. An unknown name stands for itself. */
export function titlesOf(catalogue: Catalogue) {
  const metrics = catalogue.metrics.map((metric) => ({ ...metric, ...wording.metric(metric) }));
  const dimensions = catalogue.dimensions.map((one) => ({ ...one, ...wording.dimension(one) }));
  return {
    metrics,
    dimensions,
    /** What a view may be split or filtered by. Sources are never pooled, so not that one. */
    segments: dimensions.filter(({ name }) => name !== "source"),
    group: (group: MetricGroup) => metrics.filter((metric) => metric.group === group),
    metric: (name: string): Metric =>
      named(metrics, name) ?? { name, title: name, unit: "ms", group: "context", meaning: "" },
    dimension: (name: string): Dimension =>
      named(dimensions, name) ?? { name, title: name, meaning: "", identifier: false },
    budget({ name, metric }: { name: string; metric: string }): string {
      const original = named(catalogue.metrics, metric);
      return original ? wording.budget(name, original) : name;
    },
  };
}

const named = <T extends { name: string }>(all: T[], name: string) =>
  all.find((one) => one.name === name);

export const CatalogueContext = createContext(titlesOf({ metrics: [], dimensions: [] }));

export const useCatalogue = () => use(CatalogueContext);

export const isWait = ({ group }: Metric) => group === "wait" || group === "voice_wait";
