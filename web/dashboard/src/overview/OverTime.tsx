import { useState } from "react";
import { navigate, useAddress } from "../address/address";
import { Link } from "../address/Link";
import { isWait, useCatalogue } from "../api/catalogue";
import { useSeries, useSummary } from "../api/queries";
import type { Metric, Series, Stats, Unit } from "../api/types";
import { BASIS_METRICS } from "../backend/basis";
import { PooledBasesNote } from "../backend/FirstChunk";
import { DataTable } from "../charts/DataTable";
import { SeriesChart } from "../charts/SeriesChart";
import { statsCells } from "../csv/cells";
import { formatSpan, isoTime } from "../format/time";
import { t } from "../language/translate";
import { NewReleases } from "../releases/NewReleases";
import { useScopeLinks } from "../scope/scope";
import { Counts } from "../stats/Counts";
import { FewTurnsNote } from "../stats/FewTurnsNote";
import { PercentileValue } from "../stats/PercentileValue";
import { PERCENTILES } from "../stats/percentiles";
import { StatsCells, StatsHeadings } from "../stats/StatsCells";
import { Loaded } from "../ui/Loaded";
import { Panel } from "../ui/Panel";
import { Select } from "../ui/Select";
import "./OverTime.css";

export function OverTime({ metric, choices }: { metric: string; choices: Metric[] }) {
  const { hrefWith } = useAddress();
  const whole = useSummary({ metric }).data?.groups[0];
  return (
    <Panel
      title={t("Over time")}
      lead={t("Drag to zoom. Bars count turns, with failed and abandoned ones in red.")}
      controls={
        <Select
          label={t("Metric")}
          value={metric}
          options={choices}
          onChange={(name) => navigate(hrefWith({ metric: name }))}
        />
      }
    >
      <Loaded query={useSeries(metric)} height={296}>
        {(series) => <Chart series={series} whole={whole} />}
      </Loaded>
      {BASIS_METRICS.includes(metric) && <PooledBasesNote metric={metric} />}
    </Panel>
  );
}

function Chart({ series, whole }: { series: Series; whole?: Stats }) {
  const metric = useCatalogue().metric(series.metric);
  const { title, unit } = metric;
  const { zoomed } = useScopeLinks();
  const [hovered, setHovered] = useState<number | null>(null);
  const point = hovered === null ? undefined : series.points[hovered];
  const stats = point ?? whole;
  const rows = () =>
    series.points.map((step) => ({
      from: isoTime(step.time),
      to: isoTime(step.time + series.step_ms),
      ...statsCells(metric, step),
    }));
  return (
    <>
      <div className="readout note">
        <span className="readout-values">
          {PERCENTILES.map((percentile) => (
            <span key={percentile.key}>
              <span className="swatch" style={{ background: `var(--${percentile.key})` }} />
              {percentile.title}{" "}
              <strong>
                {stats && <PercentileValue stats={stats} percentile={percentile} unit={unit} />}
              </strong>
            </span>
          ))}
        </span>
        {stats && <Counts stats={stats} />}
      </div>
      <div className="over-time-plot">
        <SeriesChart
          series={series}
          unit={unit}
          label={t("{metric}: P50, P95 and P99 over time", { metric: title })}
          onHover={setHovered}
          onZoom={(from, to) => navigate(zoomed(from, to))}
        />
        {point && (
          <span className="over-time-step note">
            {formatSpan(point.time, point.time + series.step_ms)}
          </span>
        )}
      </div>
      <div className="over-time-foot">
        <DataTable label={t("{metric} over time", { metric: title })} rows={rows}>
          <Steps series={series} unit={unit} />
        </DataTable>
        <NewReleases metric={isWait(metric) ? metric.name : undefined} />
        <FewTurnsNote stats={series.points} areSteps />
      </div>
    </>
  );
}

/** Each step is a link, which is how the keyboard and a touch screen zoom. */
function Steps({ series, unit }: { series: Series; unit: Unit }) {
  const { zoomed } = useScopeLinks();
  return (
    <>
      <thead>
        <tr>
          <th scope="col">{t("Time")}</th>
          <StatsHeadings />
        </tr>
      </thead>
      <tbody>
        {series.points
          .filter(({ turns }) => turns > 0)
          .map((point) => {
            const end = point.time + series.step_ms;
            return (
              <tr key={point.time}>
                <th scope="row" className="step-name">
                  <Link href={zoomed(point.time, end)}>{formatSpan(point.time, end)}</Link>
                </th>
                <StatsCells stats={point} unit={unit} />
              </tr>
            );
          })}
      </tbody>
    </>
  );
}
