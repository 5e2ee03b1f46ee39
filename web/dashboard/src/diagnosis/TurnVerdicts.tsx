import { useCatalogue } from "../api/catalogue";
import { formatTurns, formatValue } from "../format/value";
import { Panel } from "../ui/Panel";
import { Remedy } from "./Remedy";
import type { Verdict, Verdicts } from "./types";
import "./diagnosis.css";

/** Nothing, for a turn that was not slow. */
export function TurnVerdicts({ turn }: { turn: Verdicts }) {
  if (!turn.verdict) return null;
  return (
    <Panel title="Verdict">
      {[turn.verdict, ...turn.other_verdicts].map((verdict) => (
        <div key={verdict.cause} className="verdict" data-cause={verdict.cause}>
          <p className="finding-sentence">{verdict.sentence}</p>
          <Remedy advice={verdict} />
          <Evidence verdict={verdict} />
        </div>
      ))}
    </Panel>
  );
}

function Evidence({ verdict: { evidence, peers } }: { verdict: Verdict }) {
  const catalogue = useCatalogue();
  if (evidence.length === 0) return null;
  const figures = evidence.map(({ metric, value, usual }) => {
    const { title, unit } = catalogue.metric(metric);
    const against = usual === null ? "" : ` (against ${formatValue(usual, unit)})`;
    return `${title}: ${formatValue(value, unit)}${against}`;
  });
  const basis =
    peers === null
      ? "Held to defaults, as similar turns are too few or just as slow"
      : `Compared with ${formatTurns(peers)} like it`;
  return <p className="note">{[...figures, basis].join(" · ")}</p>;
}
