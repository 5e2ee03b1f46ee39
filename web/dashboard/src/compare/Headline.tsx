import { useCatalogue } from "../api/catalogue";
import type { Stats } from "../api/types";
import { formatValue } from "../format/value";
import { abandoned, failed } from "../stats/outcomes";
import { type Change, type Comparison, type Names, SIDES } from "./types";
import "../overview/TheWait.css";

const ENDINGS = [
  { key: "failed", words: "failed", count: failed },
  { key: "abandoned", words: "were abandoned", count: abandoned },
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
          Clearly more utterances were cut in two: {formatValue(split.after, "ratio")}, against{" "}
          {formatValue(split.before, "ratio")}. Cutting people off looks fast.
        </p>
      )}
      {ENDINGS.map(({ key, words, count }) => {
        const share = (side: Stats) => formatValue(count(side) / side.turns, "ratio");
        const shares = `${share(comparison.after)}, against ${share(comparison.before)}`;
        if (comparison[key] === "worse") {
          return (
            <p key={key} className="notice error">
              Clearly more turns {words}: {shares}. Those that got no reply are in no median.
            </p>
          );
        }
        return (
          comparison[key] === "better" && (
            <p key={key}>
              Clearly fewer turns {words}: {shares}.
            </p>
          )
        );
      })}
    </>
  );
}

function Sentence({ comparison, phases, names }: Props) {
  const catalogue = useCatalogue();
  const empty = SIDES.find((side) => comparison[side].count === 0);
  if (empty) return `${names[empty]} has no turn with this wait.`;

  const total = comparison.changes.find(({ metric }) => metric === comparison.metric);
  if (!total || total.verdict === "too_few") return "There are too few turns to tell.";
  if (total.verdict === "no_clear_change") return "No clear change in the typical wait.";

  const [largest] = phases
    .filter(({ verdict }) => verdict === total.verdict)
    .sort((a, b) => Math.abs(b.change) - Math.abs(a.change));
  return (
    <>
      The typical wait is{" "}
      <span className="verdict-text" data-verdict={total.verdict}>
        {formatValue(Math.abs(total.change))} {total.change > 0 ? "longer" : "shorter"}
      </span>{" "}
      in {names.after}.
      {largest &&
        ` ${catalogue.metric(largest.metric).title} moved most, by ${formatValue(Math.abs(largest.change))}.`}
    </>
  );
}
