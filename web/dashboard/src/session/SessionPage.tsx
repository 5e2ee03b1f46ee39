import { useAddress } from "../address/address";
import { Link } from "../address/Link";
import type { Turn } from "../api/types";
import { formatSpan } from "../format/time";
import { formatTurns } from "../format/value";
import { t } from "../language/translate";
import { SimulatedNotice } from "../scope/SimulatedNotice";
import { useScope, useScopeLinks } from "../scope/scope";
import { NotStored } from "../turns/NotStored";
import { describeSetting } from "../turns/setting";
import { Loaded } from "../ui/Loaded";
import { PageTitle } from "../ui/PageTitle";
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
      <PageTitle title={t("Session")} />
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
    return <NotStored title={t("There is no such session")} />;
  }
  const hasWitness = (name: string) => turns.some(({ dimensions }) => dimensions.witness === name);
  return (
    <div className="stack">
      <div className="turn-head">
        <p className="note">
          <Link href={page("/turns")}>{t("All turns")}</Link> / <code>{id}</code>
        </p>
        <div className="row turn-name">
          <h1>{t("Session of {turns}", { turns: formatTurns(turns.length) })}</h1>
          <p className="muted">
            {formatSpan(first.started_at, last.started_at)} · {describeSetting(first)}
          </p>
        </div>
      </div>
      {isCutShort && (
        <p className="notice" role="note">
          {t("Only the latest {count} turns are shown.", { count: MOST_TURNS })}
        </p>
      )}
      <Panel
        title={t("Timeline")}
        lead={t(
          "Each bar stands where a wait began, and is as tall as it was long. A ring is a turn without a measured wait.",
        )}
      >
        <SessionTimeline turns={turns} origin={first.started_at} />
        <SessionTurns turns={turns} origin={first.started_at} />
        {hasWitness("client") && hasWitness("server") && (
          <p className="note">
            {t(
              "A wait whose two halves did not join is listed twice, each by its own machine's clock.",
            )}
          </p>
        )}
      </Panel>
    </div>
  );
}
