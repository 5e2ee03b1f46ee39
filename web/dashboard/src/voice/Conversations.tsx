import { Link } from "../address/Link";
import { useTurns } from "../api/queries";
import type { Turn } from "../api/types";
import { formatMoment } from "../format/time";
import { t } from "../language/translate";
import { useSessionLink } from "../session/link";
import { describeSetting } from "../turns/setting";
import { Loaded } from "../ui/Loaded";
import { Panel } from "../ui/Panel";

const TURNS_READ = 200;
const MOST_SHOWN = 8;

/** The way in to the session page. */
export function Conversations() {
  const sessionOf = useSessionLink();
  return (
    <Panel title={t("Latest conversations")} lead={t("Open one to see its turns on one timeline.")}>
      <Loaded query={useTurns({ limit: TURNS_READ })}>
        {({ turns }) => (
          <ul className="conversations">
            {latestOfEach(turns).map((turn) => (
              <li key={turn.id}>
                <Link href={sessionOf(turn)}>{formatMoment(turn.started_at)}</Link>{" "}
                <span className="muted">{describeSetting(turn)}</span>
              </li>
            ))}
          </ul>
        )}
      </Loaded>
    </Panel>
  );
}

/** The page and the agent may each name the session, so a shared trace also makes two turns one. */
function latestOfEach(turns: Turn[]): Turn[] {
  const seen = new Set<string>();
  const latest = turns.filter(({ dimensions: { session, trace_id } }) => {
    const names = [session, trace_id].filter((name) => name !== undefined);
    const isNew = session !== undefined && !names.some((name) => seen.has(name));
    for (const name of names) seen.add(name);
    return isNew;
  });
  return latest.slice(0, MOST_SHOWN);
}
