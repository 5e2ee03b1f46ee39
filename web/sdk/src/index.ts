import { safe } from "./host";
import { start } from "./start";
import { manualTurn } from "./turn/manual";
import type { Glass, Options } from "./types.js";

export type * from "./types.js";

const inert: Glass = {
  setContext() {},
  startTurn: () => manualTurn(),
  feltSlow: () => false,
  isMeasuring: () => false,
  dropped: 0,
  stop() {},
};

/**
 * Starts measuring, in place of any earlier call. Outside a page, as in server-side rendering, it
 * returns an object whose methods do nothing.
 */
export function init(options: Options = {}): Glass {
  return (typeof document !== "undefined" && safe(start)(options)) || inert;
}
