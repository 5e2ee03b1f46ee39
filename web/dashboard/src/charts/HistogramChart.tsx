import type { CSSProperties } from "react";
import type { Histogram, Stats, Unit } from "../api/types";
import { formatTick, formatTurns, percentOf } from "../format/value";
import { t } from "../language/translate";
import { PercentileValue } from "../stats/PercentileValue";
import { PERCENTILES } from "../stats/percentiles";
import { Axis } from "./Axis";
import "./HistogramChart.css";

type Bucket = Histogram["buckets"][number];

const MOST_LABELS = 5;

export function describeBucket({ from, to }: Bucket, unit: Unit): string {
  return t("{from} to {to}", { from: formatTick(from, unit), to: formatTick(to, unit) });
}

interface Props {
  buckets: Bucket[];
  stats?: Stats;
  unit: Unit;
  label: string;
}

/** Buckets are drawn equally wide, which makes the axis roughly logarithmic. */
export function HistogramChart({ buckets, stats, unit, label }: Props) {
  const tallest = Math.max(...buckets.map(({ count }) => count));
  const labelEvery = Math.ceil(buckets.length / MOST_LABELS);
  const ticks = buckets
    .map(({ from }, index) => ({
      left: percentOf(index, buckets.length),
      label: formatTick(from, unit),
    }))
    .filter((_, index) => index % labelEvery === 0);
  const last = buckets.at(-1);
  if (last && buckets.length < MOST_LABELS) {
    ticks.push({ left: "100%", label: formatTick(last.to, unit) });
  }

  return (
    <div
      className="histogram"
      role="img"
      aria-label={label}
      style={{ "--buckets": buckets.length } as CSSProperties}
    >
      <div className="histogram-plot">
        {buckets.map((bucket) => (
          <div
            key={bucket.from}
            className="histogram-bucket"
            title={`${describeBucket(bucket, unit)}: ${formatTurns(bucket.count)}`}
          >
            {bucket.count > 0 && (
              <div className="histogram-bar" style={{ height: percentOf(bucket.count, tallest) }} />
            )}
          </div>
        ))}
        {PERCENTILES.map((percentile) => {
          const { key, title } = percentile;
          const value = stats?.[key];
          const left = value == null ? undefined : positionOf(value, buckets);
          return (
            stats &&
            left && (
              <div key={key} className={`histogram-mark ${key}`} style={{ left }}>
                <span>
                  {title}{" "}
                  <strong>
                    <PercentileValue stats={stats} percentile={percentile} unit={unit} />
                  </strong>
                </span>
              </div>
            )
          );
        })}
      </div>
      <Axis ticks={ticks} />
    </div>
  );
}

function positionOf(value: number, buckets: Bucket[]): string | undefined {
  const index = buckets.findIndex(({ from, to }) => from <= value && value < to);
  const bucket = buckets[index];
  if (!bucket) return undefined;
  return percentOf(index + (value - bucket.from) / (bucket.to - bucket.from), buckets.length);
}
