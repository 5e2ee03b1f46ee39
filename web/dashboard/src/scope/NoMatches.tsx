import { useAddress } from "../address/address";
import { Link } from "../address/Link";
import { t } from "../language/translate";
import { Empty } from "../ui/Empty";
import { useScope, useScopeLinks } from "./scope";
import { WidenRange } from "./WidenRange";

/** The source has turns, but the range, the filters or the search leave none. */
export function NoMatches({ search }: { search?: string }) {
  const { filters } = useScope();
  const { rescoped } = useScopeLinks();
  const { hrefWith } = useAddress();
  const narrowed = filters.length > 0 || search;
  return (
    <Empty title={narrowed ? t("No turns match") : t("No turns in this range")}>
      <p className="muted">
        {narrowed
          ? t("Try a longer range, or fewer conditions.")
          : t("Turns were recorded at other times. New ones appear here as they arrive.")}
      </p>
      <div className="row">
        {search && (
          <Link className="button" href={hrefWith({ q: undefined })}>
            {t("Clear search")}
          </Link>
        )}
        {filters.length > 0 && (
          <Link className="button" href={rescoped({ filters: [] })}>
            {t("Clear filters")}
          </Link>
        )}
        <WidenRange />
      </div>
    </Empty>
  );
}
