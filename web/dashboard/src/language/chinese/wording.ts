import type { Wording } from "../wording";
import { describeIncident } from "./alerts";
import { DIMENSIONS, METRICS, TAG_MEANING } from "./catalogue";
import { describeFinding, describeVerdict, remedyOf } from "./diagnosis";
import { DROP_REASONS, REFUSALS } from "./refusals";

export const chinese: Wording = {
  metric: (metric) => entry(METRICS[metric.name]) ?? metric,
  dimension: (dimension) =>
    entry(DIMENSIONS[dimension.name]) ?? { title: dimension.title, meaning: TAG_MEANING },
  budget(name, metric) {
    // A preset with a name of the user's gives "their name: the title".
    const isDefault = name === metric.title || name.endsWith(`: ${metric.title}`);
    return isDefault ? name.slice(0, -metric.title.length) + chinese.metric(metric).title : name;
  },
  finding: (finding, metric, titles) => describeFinding({ ...finding, metric }, titles),
  verdict: describeVerdict,
  remedy: remedyOf,
  incident: describeIncident,
  dropReason: ({ reason }) => DROP_REASONS[reason] ?? "",
  refusal: (status) => REFUSALS[status] ?? "采集器未能完成请求。",
};

const entry = (row?: [title: string, meaning: string]) => row && { title: row[0], meaning: row[1] };
