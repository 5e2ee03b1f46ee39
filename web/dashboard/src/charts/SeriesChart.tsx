import { useEffect, useEffectEvent, useRef } from "react";
import uPlot from "uplot";
import type { Series, Unit } from "../api/types";
import { useNewReleases } from "../releases/releases";
import { theme } from "../theme/theme";
import { PLOT_HEIGHT, type PlotEvents, plotData, plotOptions } from "./seriesPlot";
import "uplot/dist/uPlot.min.css";
import "./SeriesChart.css";

interface Props extends PlotEvents {
  series: Series;
  unit: Unit;
  label: string;
}

export function SeriesChart(props: Props) {
  // A canvas cannot follow CSS colours, so another theme needs another plot.
  return <Plot key={theme.use()} {...props} />;
}

function Plot({ series, unit, label, ...events }: Props) {
  const frame = useRef<HTMLDivElement>(null);
  const plot = useRef<uPlot>(null);
  const onHover = useEffectEvent(events.onHover);
  const onZoom = useEffectEvent(events.onZoom);
  const currentData = useEffectEvent(() => plotData(series));
  const releases = useNewReleases();
  const currentReleases = useEffectEvent(() => releases ?? []);

  useEffect(() => {
    const element = frame.current;
    if (!element) return;
    const options = plotOptions(element.clientWidth, unit, { onHover, onZoom }, () =>
      currentReleases(),
    );
    const created = new uPlot(options, currentData(), element);
    plot.current = created;
    const resizes = new ResizeObserver(() =>
      created.setSize({ width: element.clientWidth, height: PLOT_HEIGHT }),
    );
    resizes.observe(element);
    return () => {
      resizes.disconnect();
      created.destroy();
    };
  }, [unit]);

  useEffect(() => plot.current?.setData(plotData(series)), [series]);
  useEffect(() => {
    if (releases) plot.current?.redraw(false);
  }, [releases]);

  return (
    <div
      ref={frame}
      className="series-chart"
      style={{ height: PLOT_HEIGHT }}
      role="img"
      aria-label={label}
    />
  );
}
