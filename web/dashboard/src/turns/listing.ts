// Which part of a list of turns the address asks for.

import { useAddress } from "../address/address";

export const PAGE_SIZE = 50;

export function useOffset(): number {
  return Math.max(Number.parseInt(useAddress().params.get("offset") ?? "", 10) || 0, 0);
}

export function useSorting() {
  const { params } = useAddress();
  return {
    sort: params.get("sort") || "started_at",
    order: params.get("order") === "asc" ? "asc" : "desc",
  };
}
