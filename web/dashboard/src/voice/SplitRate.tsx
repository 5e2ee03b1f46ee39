import { Link } from "../address/Link";
import { useSummary } from "../api/queries";
import { formatPart } from "../format/value";
import { GAP, t } from "../language/translate";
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
    <section className="split-rate" aria-label={t("Split rate")}>
      <h3>{t("Split rate")}</h3>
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
                  {t("In {share}, the agent took its turn and the speaker went on.", {
                    share: formatPart(split, stats.count),
                  })}
                  {GAP}
                  {split > 0 && <Link href={splitTurns}>{t("See them")}</Link>}
                </p>
              ) : (
                <p className="note">{t("No span here says whether the speaker went on.")}</p>
              )}
            </>
          );
        }}
      </Loaded>
      <p className="note">{t("A shorter wait is no gain if this rises with it.")}</p>
      {filters.length > 0 && (
        <p className="note few-note">
          {t(
            "Only the agent reports most split turns, so a filter on what only the page knows, such as the browser, hides them.",
          )}
        </p>
      )}
    </section>
  );
}
