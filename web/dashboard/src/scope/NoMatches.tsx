import { useAddress } from "../address/address";
import { Link } from "../address/Link";
import { Empty } from "../ui/Empty";
import { useScope, useScopeLinks } from "./scope";

const WIDEST_FROM = "-30d";

/** The source has turns, but the range, the filters or the search leave none. */
export function NoMatches({ search }: { search?: string }) {
  const { from, to, filters } = useScope();
  const { rescoped } = useScopeLinks();
  const { hrefWith } = useAddress();
  const narrowed = filters.length > 0 || search;
  return (
    <Empty title={narrowed ? "No turns match" : "No turns in this range"}>
      <p className="muted">
        {narrowed
          ? "Try a longer range, or ask for less."
          : "Turns were recorded at other times. New ones appear here as they arrive."}
      </p>
      <div className="row">
        {search && (
          <Link className="button" href={hrefWith({ q: undefined })}>
            Clear search
          </Link>
        )}
        {filters.length > 0 && (
          <Link className="button" href={rescoped({ filters: [] })}>
            Clear filters
          </Link>
        )}
        {(from !== WIDEST_FROM || to) && (
          <Link className="button" href={rescoped({ from: WIDEST_FROM, to: undefined })}>
            Show the last 30 days
          </Link>
        )}
      </div>
    </Empty>
  );
}
