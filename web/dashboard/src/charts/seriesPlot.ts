// How uPlot draws percentiles as lines, above a low band of bars that counts the turns.

import uPlot from "uplot";
import type { Series, Unit } from "../api/types";
import { formatClock, formatClockSeconds, formatDay } from "../format/time";
import { formatTick } from "../format/value";
import { drawReleases } from "../releases/drawReleases";
import type { Release } from "../releases/releases";
import { abandoned, failed } from "../stats/outcomes";
import { PERCENTILES } from "../stats/percentiles";

export const PLOT_HEIGHT = 232;

/** Shares of the plot's height. The lines' zero sits just above the tallest bar. */
const BARS_TOP = 0.12;
const LINES_BOTTOM = 0.16;

export interface PlotEvents {
  onHover: (index: number | null) => void;
  onZoom: (from: number, to: number) => void;
}

export function plotData({ points, step_ms }: Series): uPlot.AlignedData {
  return [
    points.map(({ time }) => time + step_ms / 2),
    points.map(({ turns }) => turns || null),
    points.map((point) => failed(point) + abandoned(point) || null),
    ...PERCENTILES.toReversed().map(({ key }) => points.map((point) => point[key])),
  ];
}

export function plotOptions(
  width: number,
  unit: Unit,
  events: PlotEvents,
  releases: () => Release[],
): uPlot.Options {
  const style = getComputedStyle(document.documentElement);
  const token = (name: string) => style.getPropertyValue(`--${name}`);
  const axis = { stroke: token("muted"), font: `11px ${token("sans")}`, ticks: { show: false } };
  return {
    width,
    height: PLOT_HEIGHT,
    ms: 1,
    padding: [8, 12, 0, 0],
    legend: { show: false },
    cursor: { y: false, points: { show: false }, drag: { setScale: false, dist: 6 } },
    scales: {
      x: { range: wholeSteps },
      y: { range: (_plot, _min, max) => aboveBars((max || 1) * 1.05) },
      turns: { range: (_plot, _min, max) => [0, (max || 1) / BARS_TOP] },
    },
    axes: [
      { ...axis, size: 24, space: 72, grid: { show: false }, values: timeLabels },
      {
        ...axis,
        size: 52,
        space: 26,
        grid: { stroke: token("line"), width: 1, filter: fromZeroUp },
        filter: fromZeroUp,
        values: (_plot, ticks) => ticks.map((tick) => (tick == null ? "" : formatTick(tick, unit))),
      },
    ],
    series: [
      {},
      bars(token("volume")),
      bars(token("bad")),
      ...PERCENTILES.toReversed().map(({ key }) => line(token(key), key === "p99" ? 1 : 1.75)),
    ],
    hooks: {
      draw: [(plot) => drawReleases(plot, releases(), token("muted"), token("sans"))],
      setCursor: [(plot) => events.onHover(plot.cursor.idx ?? null)],
      setSelect: [(plot) => zoomToSelection(plot, events)],
    },
  };
}

function bars(fill: string): uPlot.Series {
  const paths = uPlot.paths.bars?.({ size: [0.72, 24] });
  return { scale: "turns", fill, width: 0, paths, points: { show: false } };
}

function line(stroke: string, width: number): uPlot.Series {
  return { stroke, width, points: { show: false, filter: lonePoints, size: 6, fill: stroke } };
}

/** A value between two gaps has no line, so it needs a dot. */
function lonePoints(plot: uPlot, series: number): number[] {
  const values = Array.from(plot.data[series] ?? []);
  return values.flatMap((value, index) =>
    value != null && values[index - 1] == null && values[index + 1] == null ? [index] : [],
  );
}

function aboveBars(top: number): uPlot.Range.MinMax {
  return [(-top * LINES_BOTTOM) / (1 - LINES_BOTTOM), top];
}

const fromZeroUp: uPlot.Axis.Filter = (_plot, ticks) =>
  ticks.map((tick) => (tick < 0 ? null : tick));

/** Points sit in the middle of their steps, so the axis reaches half a step beyond them. */
function wholeSteps(plot: uPlot, min: number, max: number): uPlot.Range.MinMax {
  const half = (max - min) / Math.max(plot.data[0].length - 1, 1) / 2;
  return [min - half, max + half];
}

const timeLabels: uPlot.Axis.DynamicValues = (_plot, ticks, _axis, _space, step) =>
  ticks.map((tick) => {
    if (step < 60_000) return formatClockSeconds(tick);
    const clock = formatClock(tick);
    return clock === "00:00" ? formatDay(tick) : clock;
  });

function zoomToSelection(plot: uPlot, { onZoom }: PlotEvents) {
  const { left, width } = plot.select;
  if (width === 0) return;
  const secondAt = (position: number) => plot.posToVal(position, "x") / 1000;
  onZoom(Math.floor(secondAt(left)) * 1000, Math.ceil(secondAt(left + width)) * 1000);
  plot.setSelect({ left: 0, top: 0, width: 0, height: 0 }, false);
}
