import { useCatalogue } from "../api/catalogue";
import type { Stats } from "../api/types";
import { formatValue } from "../format/value";
import { GAP, rich, sentences, t } from "../language/translate";
import { abandoned, failed } from "../stats/outcomes";
import { type Change, type Comparison, type Names, SIDES } from "./types";
import "../overview/TheWait.css";

type Shares = Record<"before" | "after", string>;

const ENDINGS = [
  {
    key: "failed",
    count: failed,
    worse: (shares: Shares) => t("Clearly more turns failed: {after}, against {before}.", shares),
    better: (shares: Shares) => t("Clearly fewer turns failed: {after}, against {before}.", shares),
  },
  {
    key: "abandoned",
    count: abandoned,
    worse: (shares: Shares) =>
      t("Clearly more turns were abandoned: {after}, against {before}.", shares),
    better: (shares: Shares) =>
      t("Clearly fewer turns were abandoned: {after}, against {before}.", shares),
  },
] as const;

interface Props {
  comparison: Comparison;
  phases: Change[];
  names: Names;
}

/** The result in a sentence, and what medians leave out. */
export function Headline(props: Props) {
  const { comparison } = props;
  const split = comparison.changes.find(({ metric }) => metric === "vad.split_rate");
  return (
    <>
      <p className="wait-headline" data-headline>
        <Sentence {...props} />
      </p>
      {split?.verdict === "worse" && (
        <p className="notice error">
          {t(
            "Clearly more utterances were cut in two: {after}, against {before}. Cutting people off looks fast.",
            {
              after: formatValue(split.after, "ratio"),
              before: formatValue(split.before, "ratio"),
            },
          )}
        </p>
      )}
      {ENDINGS.map(({ key, count, worse, better }) => {
        const share = (side: Stats) => formatValue(count(side) / side.turns, "ratio");
        const shares = { before: share(comparison.before), after: share(comparison.after) };
        if (comparison[key] === "worse") {
          return (
            <p key={key} className="notice error">
              {sentences(worse(shares), t("Those that got no reply are in no median."))}
            </p>
          );
        }
        return comparison[key] === "better" && <p key={key}>{better(shares)}</p>;
      })}
    </>
  );
}

function Sentence({ comparison, phases, names }: Props) {
  const catalogue = useCatalogue();
  const empty = SIDES.find((side) => comparison[side].count === 0);
  if (empty) return t("{side} has no turn with this wait.", { side: names[empty] });

  const total = comparison.changes.find(({ metric }) => metric === comparison.metric);
  if (!total || total.verdict === "too_few") return t("There are too few turns to tell.");
  if (total.verdict === "no_clear_change") return t("No clear change in the typical wait.");

  const [largest] = phases
    .filter(({ verdict }) => verdict === total.verdict)
    .sort((a, b) => Math.abs(b.change) - Math.abs(a.change));
  const time = formatValue(Math.abs(total.change));
  const change = (
    <span className="verdict-text" data-verdict={total.verdict}>
      {total.change > 0 ? t("{time} longer", { time }) : t("{time} shorter", { time })}
    </span>
  );
  return (
    <>
      {rich("The typical wait is {change} in {side}.", { change, side: names.after })}
      {largest &&
        GAP +
          t("{phase} moved most, by {time}.", {
            phase: catalogue.metric(largest.metric).title,
            time: formatValue(Math.abs(largest.change)),
          })}
    </>
  );
}
