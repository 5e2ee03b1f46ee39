import type uPlot from "uplot";
import type { Release } from "./releases";

/** In CSS pixels. */
const FONT_SIZE = 11;
const GAP = 4;
const LONGEST_NAME = 14;

/** A dashed line where each release was first seen. Where names would collide, the newer wins. */
export function drawReleases(plot: uPlot, releases: Release[], colour: string, font: string) {
  const { ctx, bbox } = plot;
  const scale = devicePixelRatio;
  ctx.save();
  Object.assign(ctx, { strokeStyle: colour, fillStyle: colour, lineWidth: scale });
  Object.assign(ctx, {
    font: `${FONT_SIZE * scale}px ${font}`,
    textAlign: "left",
    textBaseline: "top",
  });
  ctx.setLineDash([3 * scale, 3 * scale]);

  const right = bbox.left + bbox.width;
  let freeUpTo = right;
  for (const { name, first_seen } of releases.toReversed()) {
    const x = Math.round(plot.valToPos(first_seen, "x", true));
    if (!(bbox.left <= x && x <= right)) continue;
    ctx.beginPath();
    ctx.moveTo(x, bbox.top);
    ctx.lineTo(x, bbox.top + bbox.height);
    ctx.stroke();

    const text = name.length > LONGEST_NAME ? `${name.slice(0, LONGEST_NAME - 1)}…` : name;
    const width = ctx.measureText(text).width + 2 * GAP * scale;
    const left = x + width > right ? x - width : x;
    if (left + width > freeUpTo) continue;
    ctx.fillText(text, left + GAP * scale, bbox.top);
    freeUpTo = left;
  }
  ctx.restore();
}
