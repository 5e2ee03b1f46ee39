import { useCatalogue } from "../api/catalogue";
import { formatTurns, formatValue } from "../format/value";
import { t } from "../language/translate";
import { wording } from "../language/wording";
import { Panel } from "../ui/Panel";
import { Remedy } from "./Remedy";
import type { Verdict, Verdicts } from "./types";
import "./diagnosis.css";

/** Nothing, for a turn that was not slow. */
export function TurnVerdicts({ turn }: { turn: Verdicts }) {
  const catalogue = useCatalogue();
  if (!turn.verdict) return null;
  return (
    <Panel title={t("Verdict")}>
      {[turn.verdict, ...turn.other_verdicts].map((verdict) => (
        <div key={verdict.cause} className="verdict" data-cause={verdict.cause}>
          <p className="finding-sentence">{wording.verdict(verdict, catalogue)}</p>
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
    const figure = { title, value: formatValue(value, unit), usual: formatValue(usual, unit) };
    return usual === null
      ? t("{title}: {value}", figure)
      : t("{title}: {value} (against {usual})", figure);
  });
  const basis =
    peers === null
      ? t("Held to defaults, as similar turns are too few or just as slow")
      : t("Compared with {turns} like it", { turns: formatTurns(peers) });
  return <p className="note">{[...figures, basis].join(" · ")}</p>;
}
