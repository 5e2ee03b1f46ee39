import { createContext } from "react";
import { splitFilter } from "./scope";

/** Filters that the queries beneath add to those of the address. */
export const NarrowingContext = createContext<string[]>([]);

/** Values of one dimension are alternatives, so `only` must replace its dimensions' filters. */
export function narrowed(filters: string[], only: string[]): string[] {
  const replaced = only.map((filter) => splitFilter(filter)[0]);
  return [...filters.filter((filter) => !replaced.includes(splitFilter(filter)[0])), ...only];
}
