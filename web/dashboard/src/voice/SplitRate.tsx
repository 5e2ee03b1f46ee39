import { Link } from "../address/Link";
import { useSummary } from "../api/queries";
import { formatNumber, formatTurns } from "../format/value";
import { narrowed } from "../scope/narrowing";
import { useScope, useScopeLinks } from "../scope/scope";
import { Value } from "../stats/Value";
import { Loaded } from "../ui/Loaded";

/** Stands beside the stages, because an agent that cuts people off looks fast. */
export function SplitRate() {
  const { filters } = useScope();
  const { page } = useScopeLinks();
  const splitTurns = page("/turns", { filters: narrowed(filters, ["split:true"]) });
  return (
    <section className="split-rate" aria-label="Split rate">
      <h3>Split rate</h3>
      <Loaded query={useSummary({ metric: "vad.split_rate" })} height={80}>
        {({ groups: [stats] }) => {
          const split = Math.round((stats?.mean ?? 0) * (stats?.count ?? 0));
          return (
            <>
              <p className="figure">
                <Value value={stats?.mean} unit="ratio" />
              </p>
              {stats?.count ? (
                <p className="note">
                  In {formatNumber(split)} of {formatTurns(stats.count)}, the agent took its turn
                  and the speaker went on. {split > 0 && <Link href={splitTurns}>See them</Link>}
                </p>
              ) : (
                <p className="note">No span here says whether the speaker went on.</p>
              )}
            </>
          );
        }}
      </Loaded>
      <p className="note">A shorter wait is no gain if this rises with it.</p>
      {filters.length > 0 && (
        <p className="note few-note">
          Only the agent reports most split turns, so a filter on what only the page knows, such as
          the browser, hides them.
        </p>
      )}
    </section>
  );
}
