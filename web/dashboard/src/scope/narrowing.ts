import { createContext } from "react";
import type { Kind } from "../api/types";
import { splitFilter } from "./scope";

/** Filters that the queries beneath add to those of the address. */
export const NarrowingContext = createContext<string[]>([]);

/** The kind of turns that the queries beneath ask about. Chat and voice share few metrics. */
export const KindContext = createContext<Kind | undefined>(undefined);

/** Values of one dimension are alternatives, so `only` must replace its dimensions' filters. */
export function narrowed(filters: string[], only: string[]): string[] {
  const replaced = only.map((filter) => splitFilter(filter)[0]);
  return [...filters.filter((filter) => !replaced.includes(splitFilter(filter)[0])), ...only];
}
