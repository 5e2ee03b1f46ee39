import { Link } from "../address/Link";
import { useCatalogue } from "../api/catalogue";
import { useSummary } from "../api/queries";
import { PooledBasesNote } from "../backend/FirstChunk";
import { formatNumber } from "../format/value";
import { useScopeLinks } from "../scope/scope";
import { PercentileValue } from "../stats/PercentileValue";
import { PERCENTILES } from "../stats/percentiles";
import { Panel } from "../ui/Panel";

const METRICS = [
  "phase.queue",
  "phase.prefill",
  "time_per_token",
  "gap.max",
  "tokens.input",
  "cache.hit_ratio",
  "cache.prefix_repeat",
  "retries",
  "gc.pause",
];

/** What spans alone can tell. Senders differ in that, so only what was measured gets a row. */
export function InsideTheBackend() {
  return (
    <Panel
      title="Inside the backend"
      lead="Each row stands alone, because percentiles do not add up."
    >
      <div className="scrolls">
        <table className="ruled">
          <thead>
            <tr>
              <td />
              {[...PERCENTILES, { title: "Measured" }].map(({ title }) => (
                <th key={title} scope="col" className="number">
                  {title}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {METRICS.map((metric) => (
              <MetricRow key={metric} metric={metric} />
            ))}
          </tbody>
        </table>
      </div>
      <PooledBasesNote metric="phase.prefill" />
    </Panel>
  );
}

function MetricRow({ metric }: { metric: string }) {
  const { title, unit, meaning } = useCatalogue().metric(metric);
  const { page } = useScopeLinks();
  const stats = useSummary({ metric }).data?.groups[0];
  if (!stats?.count) return null;
  return (
    <tr data-metric={metric}>
      <th scope="row">
        <Link href={page("/turns", {}, { sort: metric })} title={meaning}>
          {title}
        </Link>
      </th>
      {PERCENTILES.map((percentile) => (
        <td key={percentile.key} className="number">
          <PercentileValue stats={stats} percentile={percentile} unit={unit} />
        </td>
      ))}
      <td className="number muted">{formatNumber(stats.count)}</td>
    </tr>
  );
}
