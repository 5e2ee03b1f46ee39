import type { ReactNode } from "react";
import { useCatalogue } from "../api/catalogue";
import { useSummary } from "../api/queries";
import type { Stats } from "../api/types";
import { formatValue } from "../format/value";
import { GAP, rich, t } from "../language/translate";
import { describePairing, Waits } from "../overview/Waits";
import { Counts } from "../stats/Counts";
import { FewTurnsNote } from "../stats/FewTurnsNote";
import { Loaded } from "../ui/Loaded";
import { Panel } from "../ui/Panel";
import { AgentOnlyHint, PageOnlyHint } from "./hints";
import { AGENTS_WAITS, FROM_RELEASE, HEARD, READ, SENT } from "./waits";

const HEADLINES: Record<string, (time: ReactNode) => ReactNode> = {
  [HEARD]: (time) => rich("People typically hear a reply after {time}.", { time }),
  [READ]: (time) => rich("People typically see a reply after {time}.", { time }),
  [SENT]: (time) => rich("The agent typically sends audio after {time}.", { time }),
  [FROM_RELEASE]: (time) =>
    rich("Once it takes its turn, the agent typically sends audio after {time}.", { time }),
};

/** What people heard beside what the agent sent, over the same turns so that they can be compared. */
export function TheSilence({ lead, measured }: { lead: string; measured: string[] }) {
  const isAgents = AGENTS_WAITS.includes(lead);
  const beside = AGENTS_WAITS.find((name) => measured.includes(name)) ?? SENT;
  const all = useSummary({ metric: lead });
  const person = useSummary({ metric: lead, has: [lead, beside] }).data?.groups[0];
  const agent = useSummary({ metric: beside, has: [lead, beside] }).data?.groups[0];
  const pair = !isAgents && person?.count && agent?.count ? { person, agent } : undefined;

  return (
    <Panel title={t("The silence")} lead={useCatalogue().metric(lead).meaning}>
      <Loaded query={all} height={250}>
        {({ groups: [stats] }) => {
          if (!stats || !person || !agent) return null;
          const shown = pair?.person ?? stats;
          const others = pair ? [{ metric: beside, stats: pair.agent }] : [];
          return (
            <>
              <Headline lead={lead} stats={shown} beside={beside} agent={pair?.agent} />
              <Waits waits={[{ metric: lead, stats: shown }, ...others]} />
              {isAgents && <AgentOnlyHint />}
              {lead === HEARD && !pair && <PageOnlyHint />}
              <div className="note wait-foot">
                {pair && <p>{describePairing(shown.count)}</p>}
                <Counts stats={stats} />
                <FewTurnsNote stats={[shown]} />
              </div>
            </>
          );
        }}
      </Loaded>
    </Panel>
  );
}

function Headline(props: { lead: string; stats: Stats; beside: string; agent?: Stats }) {
  const { lead, stats, beside, agent } = props;
  if (stats.count === 0)
    return <p className="wait-headline">{t("No turn here has a reply to time.")}</p>;
  const time = <strong className="wait-backend">{formatValue(agent?.p50)}</strong>;
  const witness = AGENTS_WAITS.includes(lead) ? "wait-backend" : "wait-user";
  return (
    <p className="wait-headline">
      {HEADLINES[lead]?.(<strong className={witness}>{formatValue(stats.p50)}</strong>)}
      {GAP}
      {agent &&
        (beside === FROM_RELEASE
          ? rich("The agent sees {time} from taking its turn.", { time })
          : rich("The agent sees {time}.", { time }))}
    </p>
  );
}
