import { useTurns } from "../api/queries";
import type { Kind } from "../api/types";
import { useScope } from "./scope";

/** Whether the address's own filters leave any turns of `kind`. */
export function useIsKindAllowed(kind: Kind): boolean {
  const named = useScope().filters.filter((filter) => filter.startsWith("kind:"));
  return named.length === 0 || named.includes(`kind:${kind}`);
}

/** The turns of `kind` in the scope that match the search `q`. Unknown until it is answered. */
export function useCountOfKind(kind: Kind, q?: string): number | undefined {
  const { data, isPlaceholderData } = useTurns({ limit: 1, q }, [`kind:${kind}`]);
  if (!useIsKindAllowed(kind)) return 0;
  return isPlaceholderData ? undefined : data?.total;
}
