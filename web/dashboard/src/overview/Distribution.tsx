import { useCatalogue } from "../api/catalogue";
import { useHistogram, useSummary } from "../api/queries";
import { BASIS_METRICS } from "../backend/basis";
import { PooledBasesNote } from "../backend/FirstChunk";
import { DataTable } from "../charts/DataTable";
import { describeBucket, HistogramChart } from "../charts/HistogramChart";
import { formatNumber, formatTurns, formatValue } from "../format/value";
import { Loaded } from "../ui/Loaded";
import { Panel } from "../ui/Panel";

export function Distribution({ metric }: { metric: string }) {
  const { title, unit } = useCatalogue().metric(metric);
  const histogram = useHistogram(metric);
  const stats = useSummary({ metric }).data?.groups[0];
  const lead = histogram.data ? `${title}, ${formatTurns(histogram.data.count)}` : title;
  return (
    <Panel title="Distribution" lead={lead}>
      <Loaded query={histogram} height={296}>
        {({ count, buckets }) =>
          count === 0 ? (
            <p className="muted">Not measured in these turns.</p>
          ) : (
            <>
              <HistogramChart
                buckets={buckets}
                stats={stats}
                unit={unit}
                label={`${title}: histogram of ${formatTurns(count)}`}
              />
              <DataTable
                label={`Distribution of ${title}`}
                rows={() =>
                  buckets.map(({ from, to, count: turns }) => ({
                    metric,
                    unit,
                    from,
                    to,
                    turns,
                    share: turns / count,
                  }))
                }
              >
                <thead>
                  <tr>
                    <th scope="col">{title}</th>
                    <th scope="col" className="number">
                      Turns
                    </th>
                    <th scope="col" className="number">
                      Share
                    </th>
                  </tr>
                </thead>
                <tbody>
                  {buckets.map((bucket) => (
                    <tr key={bucket.from}>
                      <th scope="row">{describeBucket(bucket, unit)}</th>
                      <td className="number">{formatNumber(bucket.count)}</td>
                      <td className="number">{formatValue(bucket.count / count, "ratio")}</td>
                    </tr>
                  ))}
                </tbody>
              </DataTable>
            </>
          )
        }
      </Loaded>
      {BASIS_METRICS.includes(metric) && <PooledBasesNote metric={metric} />}
    </Panel>
  );
}
