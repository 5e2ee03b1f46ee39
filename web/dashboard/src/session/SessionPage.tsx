import { useAddress } from "../address/address";
import { Link } from "../address/Link";
import type { Turn } from "../api/types";
import { formatSpan } from "../format/time";
import { formatNumber, formatTurns } from "../format/value";
import { SimulatedNotice } from "../scope/SimulatedNotice";
import { useScope, useScopeLinks } from "../scope/scope";
import { describeSetting } from "../turns/setting";
import { Empty } from "../ui/Empty";
import { Loaded } from "../ui/Loaded";
import { Panel } from "../ui/Panel";
import { SessionTimeline } from "./SessionTimeline";
import { SessionTurns } from "./SessionTurns";
import { MOST_TURNS, useSession } from "./useSession";
import "./session.css";

/** Beyond this, a date cannot be written down. */
const LATEST_MS = 1e14;

export function SessionPage() {
  const { params } = useAddress();
  const { source = "user" } = useScope();
  const id = params.get("id") ?? "";
  const at = Number(params.get("at"));
  const query = useSession(id, source, at > 0 && at < LATEST_MS ? at : undefined);
  return (
    <>
      <title>Session · Tokenglass</title>
      {source === "simulated" && <SimulatedNotice realPath="/turns" />}
      <Loaded query={query} height={480}>
        {({ turns, isCutShort }) => (
          <Details id={id} turns={id ? turns : []} isCutShort={isCutShort} />
        )}
      </Loaded>
    </>
  );
}

function Details({ id, turns, isCutShort }: { id: string; turns: Turn[]; isCutShort: boolean }) {
  const { page } = useScopeLinks();
  const [first, last] = [turns[0], turns.at(-1)];
  if (!first || !last) {
    return (
      <Empty title="There is no such session">
        <p className="muted">It may have been deleted, or it may not have arrived yet.</p>
        <Link href={page("/turns")}>See all turns</Link>
      </Empty>
    );
  }
  const hasWitness = (name: string) => turns.some(({ dimensions }) => dimensions.witness === name);
  return (
    <div className="stack">
      <div className="turn-head">
        <p className="note">
          <Link href={page("/turns")}>All turns</Link> / <code>{id}</code>
        </p>
        <div className="row turn-name">
          <h1>Session of {formatTurns(turns.length)}</h1>
          <p className="muted">
            {formatSpan(first.started_at, last.started_at)} · {describeSetting(first)}
          </p>
        </div>
      </div>
      {isCutShort && (
        <p className="notice" role="note">
          Only the latest {formatNumber(MOST_TURNS)} turns are shown.
        </p>
      )}
      <Panel
        title="Timeline"
        lead="Each bar stands where a wait began, and is as tall as it was long. A ring is a turn without a measured wait."
      >
        <SessionTimeline turns={turns} origin={first.started_at} />
        <SessionTurns turns={turns} origin={first.started_at} />
        {hasWitness("client") && hasWitness("server") && (
          <p className="note">
            A wait whose two halves did not join is listed twice, each by its own machine's clock.
          </p>
        )}
      </Panel>
    </div>
  );
}
