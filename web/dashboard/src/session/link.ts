import type { Turn } from "../api/types";
import { toSource, useScopeLinks } from "../scope/scope";

/** Makes the link to a turn's session. The id is a parameter, since it can be any text. */
export function useSessionLink() {
  const { page } = useScopeLinks();
  return ({ dimensions, started_at }: Turn) =>
    page(
      "/session",
      { source: toSource(dimensions.source) },
      { id: dimensions.session, at: started_at },
    );
}
