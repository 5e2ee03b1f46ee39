import type { Turn } from "../api/types";

const TELLING_DIMENSIONS = ["app", "model", "region", "browser"];

/** Enough about where a turn happened to tell it from its neighbours. */
export function describeSetting({ dimensions }: Turn): string {
  return TELLING_DIMENSIONS.flatMap((name) => dimensions[name] ?? []).join(" · ");
}
