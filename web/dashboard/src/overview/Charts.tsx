import type { Metric } from "../api/types";
import { Distribution } from "./Distribution";
import { OverTime } from "./OverTime";

export function Charts({ metric, choices }: { metric: string; choices: Metric[] }) {
  return (
    <div className="columns overview-charts">
      <OverTime metric={metric} choices={choices} />
      <Distribution metric={metric} />
    </div>
  );
}
