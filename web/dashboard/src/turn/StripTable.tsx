import type { Timeline } from "../api/types";
import { DataTable } from "../charts/DataTable";
import { formatValue } from "../format/value";
import { t } from "../language/translate";
import { Value } from "../stats/Value";
import { NumberHeadings } from "../ui/Table";
import { describeEvent, longTasksOf, stallsOf } from "./streamEvents";

export function StripTable({ timeline }: { timeline: Timeline }) {
  const { start, bucket_ms, arrivals, fps } = timeline;
  const events = [...(longTasksOf(timeline) ?? []), ...(stallsOf(timeline) ?? [])];
  const bucketAt = (time: number) =>
    Math.min(Math.max(Math.floor((time - start) / bucket_ms), 0), arrivals.length - 1);
  const rows = arrivals.map((count, index) => ({
    time: start + index * bucket_ms,
    count,
    rate: fps?.[index],
    happenings: events.filter((event) => bucketAt(event.start) === index).map(describeEvent),
  }));

  return (
    <DataTable
      label={t("Stream timeline by step")}
      rows={() =>
        rows.map(({ time, count, rate, happenings }) => ({
          after_key_press_ms: time,
          arrivals: count,
          slowest_frame_fps: rate,
          long_tasks_and_stalls: happenings.join("; "),
        }))
      }
    >
      <thead>
        <tr>
          <th scope="col">{t("After key press")}</th>
          <NumberHeadings titles={[t("Arrivals"), t("Slowest frame")]} />
          <th scope="col">{t("Long tasks and stalls")}</th>
        </tr>
      </thead>
      <tbody>
        {rows.map(({ time, count, rate, happenings }) => (
          <tr key={time}>
            <th scope="row">{formatValue(time)}</th>
            <td className="number">{count}</td>
            <td className="number">
              <Value value={rate} unit="fps" />
            </td>
            <td>{happenings.join("; ")}</td>
          </tr>
        ))}
      </tbody>
    </DataTable>
  );
}
