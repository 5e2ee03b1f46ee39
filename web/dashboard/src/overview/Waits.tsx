import { useCatalogue } from "../api/catalogue";
import type { Stats } from "../api/types";
import { FirstChunkMark } from "../backend/FirstChunk";
import { CsvButton } from "../csv/CsvButton";
import { statsCells } from "../csv/cells";
import { percentOf } from "../format/value";
import { t } from "../language/translate";
import { PercentileValue } from "../stats/PercentileValue";
import { PERCENTILES } from "../stats/percentiles";
import { PERSONS_WAITS } from "../voice/waits";
import "./TheWait.css";

export const USER = "ttft.visible";
export const BACKEND = "ttft.server";

const isOfPerson = (metric: string) => metric === USER || PERSONS_WAITS.includes(metric);

/** Says that two waits are of the same turns. */
export function describePairing(count: number): string {
  return count === 1
    ? t("Over the 1 turn that has both figures.")
    : t("Over the same {count} turns with both figures.", { count });
}

interface Wait {
  metric: string;
  stats: Stats;
  onFirstChunk?: boolean;
}

/** Percentiles of waits, with bars on one scale. */
export function Waits({ waits }: { waits: Wait[] }) {
  const scale = Math.max(...waits.map(({ stats }) => stats.p99 ?? 0));
  const catalogue = useCatalogue();
  const rows = () =>
    waits.map(({ metric, stats, onFirstChunk = false }) => ({
      ...statsCells(catalogue.metric(metric), stats),
      timed_to_first_chunk: onFirstChunk,
    }));
  return (
    <>
      <table className="waits">
        <thead>
          <tr>
            <td />
            {PERCENTILES.map(({ title }) => (
              <th key={title} scope="col">
                {title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {waits.map((wait) => (
            <WaitRow key={`${wait.metric} ${wait.onFirstChunk}`} {...wait} scale={scale} />
          ))}
        </tbody>
      </table>
      <CsvButton label={t("The wait")} rows={rows} />
    </>
  );
}

function WaitRow({ metric, stats, onFirstChunk, scale }: Wait & { scale: number }) {
  const { title, meaning } = useCatalogue().metric(metric);
  return (
    <tr className={isOfPerson(metric) ? "wait-user" : "wait-backend"} data-metric={metric}>
      <th scope="row" title={meaning}>
        {onFirstChunk ? t("Backend's first chunk") : title}
        {onFirstChunk && <FirstChunkMark />}
      </th>
      {PERCENTILES.map((percentile) => (
        <td key={percentile.key} data-percentile={percentile.key}>
          <div className="figure">
            <PercentileValue stats={stats} percentile={percentile} />
          </div>
          <div className="wait-track">
            <div style={{ width: percentOf(stats[percentile.key] ?? 0, scale) }} />
          </div>
        </td>
      ))}
    </tr>
  );
}
