import { formatTick, percentOf } from "../format/value";
import "./charts.css";

const MOST_STEPS = 7;

/** A label closer to the end than this would hang over it. */
const LAST_LABEL_AT = 0.97;

/** Round times from 0 up to `end` milliseconds. */
export function DurationAxis({ end }: { end: number }) {
  const rough = Math.max(end / MOST_STEPS, 1);
  const magnitude = 10 ** Math.floor(Math.log10(rough));
  const step = magnitude * ([1, 2, 5].find((factor) => factor * magnitude >= rough) ?? 10);
  const length = Math.floor((end * LAST_LABEL_AT) / step) + 1;
  const ticks = Array.from({ length }, (_, index) => ({
    left: percentOf(index * step, end),
    label: formatTick(index * step),
  }));
  return <Axis ticks={ticks} />;
}

export function Axis({ ticks }: { ticks: { left: string; label: string }[] }) {
  return (
    <div className="axis" aria-hidden="true">
      {ticks.map(({ left, label }) => (
        <span key={left} className="axis-tick" style={{ left }}>
          {label}
        </span>
      ))}
    </div>
  );
}
