import type { ReactNode } from "react";
import { navigate, useAddress } from "../address/address";
import { Link } from "../address/Link";
import { useCatalogue } from "../api/catalogue";
import { useData, useSummary } from "../api/queries";
import type { Group } from "../api/types";
import { formatTurns } from "../format/value";
import { t } from "../language/translate";
import type { Releases } from "../releases/releases";
import { scopeParams, useScope, withoutDimension } from "../scope/scope";
import { Empty } from "../ui/Empty";
import { QueryError } from "../ui/ErrorNotice";
import { Select } from "../ui/Select";
import { useComparison } from "./queries";
import { Result } from "./Result";

const EVER = { from: "1970-01-01T00:00:00Z", to: undefined };

interface Props {
  metric: string;
  dimension: string;
  /** The page's own controls. */
  children: ReactNode;
}

/** Two values of one dimension. By default the latest two releases, or the two largest groups. */
export function Segments({ metric, dimension, children }: Props) {
  const { title } = useCatalogue().dimension(dimension);
  const { params, hrefWith } = useAddress();
  const { groups, error } = useGroups(metric, dimension);
  const values = (groups ?? []).map(({ key }) => key ?? "");
  const [before, after] = chooseSides(values, params.get("before"), params.get("after"), dimension);
  const options = (groups ?? []).map(({ key, turns }) => ({
    name: key ?? "",
    title: `${key ?? t("not set")} (${formatTurns(turns)})`,
  }));
  const hasSides = before !== undefined && after !== undefined;

  return (
    <>
      <div className="row compare-controls">
        {children}
        {hasSides && (
          <>
            <span className="muted">{t("from")}</span>
            <Select
              label={t("Before")}
              value={before}
              options={options}
              onChange={(value) => navigate(hrefWith({ before: value, after }))}
            />
            <span className="muted">{t("to")}</span>
            <Select
              label={t("After")}
              value={after}
              options={options}
              onChange={(value) => navigate(hrefWith({ before, after: value }))}
            />
            <Link className="button quiet" href={hrefWith({ before: after, after: before })}>
              {t("Swap")}
            </Link>
          </>
        )}
      </div>
      <QueryError error={error} />
      {hasSides && before !== after ? (
        <Pair key={dimension} metric={metric} dimension={dimension} before={before} after={after} />
      ) : (
        groups && (
          <Empty title={t("Two values of “{dimension}” are needed", { dimension: title })}>
            <p className="muted">
              {hasSides
                ? t("Choose another for one side.")
                : t(
                    "These turns have fewer than two. Try a longer range, or compare by something else.",
                  )}
            </p>
            <Link href={hrefWith({ between: "period", before: undefined, after: undefined })}>
              {t("Compare two periods")}
            </Link>
          </Empty>
        )
      )}
    </>
  );
}

/** Fills in a side that the address leaves open. */
function chooseSides(
  values: string[],
  before: string | null,
  after: string | null,
  dimension: string,
) {
  const otherThan = (taken?: string | null) => values.find((value) => value !== taken);
  if (dimension !== "release") {
    const baseline = before ?? otherThan(after);
    return [baseline, after ?? otherThan(baseline)];
  }
  const newer = after ?? otherThan(before);
  return [before ?? values[values.indexOf(newer ?? "") + 1], newer];
}

function Pair(props: Record<"metric" | "dimension" | "before" | "after", string>) {
  const { metric, dimension, before, after } = props;
  const { title } = useCatalogue().dimension(dimension);
  const sides = { before: `${dimension}:${before}`, after: `${dimension}:${after}` };
  const name = (value: string) => `${title} ${value || t("not set")}`;
  const query = useComparison({ metric, ...sides });
  return <Result query={query} names={{ before: name(before), after: name(after) }} />;
}

/** Releases come newest first, and other groups largest first. Turns with no value come last. */
function useGroups(metric: string, dimension: string) {
  // A side replaces the filters on its dimension, so those must not hide the choices.
  const within = scopeParams(withoutDimension(useScope(), dimension));
  const summary = useSummary({ ...within, metric, by: dimension });
  const history = useData<Releases>("releases", { ...within, ...EVER });
  const error = summary.error ?? history.error;
  if (summary.data?.by !== dimension || !history.data) return { error };

  const releases = dimension === "release" ? history.data.releases : [];
  const rank = ({ key }: Group) =>
    key === null ? -2 : releases.findLastIndex(({ name }) => name === key);
  return { groups: summary.data.groups.toSorted((a, b) => rank(b) - rank(a)), error };
}
