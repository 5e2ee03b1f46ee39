// The collector words some things itself, in English. That English is shown as it comes, and
// Chinese is written from the fields beside it.

import type { Incident } from "../alerts/types";
import type { Titles } from "../api/catalogue";
import type { Dimension, Dropped, Metric } from "../api/types";
import type { Advice, Finding, Verdict } from "../diagnosis/types";
import { chinese } from "./chinese/wording";
import { language } from "./language";

type Entry = Pick<Metric, "title" | "meaning">;

export interface Wording {
  metric(metric: Metric): Entry;
  dimension(dimension: Dimension): Entry;
  /** `metric` is as the collector gave it: its title is the name of a budget that has no other. */
  budget(name: string, metric: Metric): string;
  finding(finding: Finding, metric: string, titles: Titles): string;
  verdict(verdict: Verdict, titles: Titles): string;
  remedy(advice: Advice): string;
  incident(incident: Incident, titles: Titles): Pick<Incident, "title" | "lines" | "finding">;
  /** These two go before the collector's own words, which name the value at fault. */
  dropReason(dropped: Dropped): string;
  refusal(status: number): string;
}

const english: Wording = {
  metric: (metric) => metric,
  dimension: (dimension) => dimension,
  budget: (name) => name,
  finding: ({ sentence }) => sentence,
  verdict: ({ sentence }) => sentence,
  remedy: ({ remedy }) => remedy,
  incident: (incident) => incident,
  dropReason: () => "",
  refusal: () => "",
};

export const wording = language === "zh" ? chinese : english;
