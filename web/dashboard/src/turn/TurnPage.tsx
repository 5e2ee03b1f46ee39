import { Link } from "../address/Link";
import { useTurn } from "../api/queries";
import { hasStatus } from "../api/request";
import type { TurnDetail } from "../api/types";
import { isServerOnly } from "../backend/witnesses";
import { SourceContext } from "../csv/source";
import { TurnVerdicts } from "../diagnosis/TurnVerdicts";
import type { Verdicts } from "../diagnosis/types";
import { formatMoment } from "../format/time";
import { t } from "../language/translate";
import { SimulatedNotice } from "../scope/SimulatedNotice";
import { toSource, useScopeLinks } from "../scope/scope";
import { useSessionLink } from "../session/link";
import { NotStored } from "../turns/NotStored";
import { OutcomeBadge } from "../turns/OutcomeBadge";
import { describeSetting } from "../turns/setting";
import { Loaded } from "../ui/Loaded";
import { PageTitle } from "../ui/PageTitle";
import { isVoice } from "../voice/waits";
import { Dropped } from "./Dropped";
import { Stream } from "./Stream";
import { TraceLink } from "./TraceLink";
import { TurnDimensions } from "./TurnDimensions";
import { TurnMetrics } from "./TurnMetrics";
import { TurnNotes } from "./TurnNotes";
import { WhereTimeWent } from "./WhereTimeWent";
import "./TurnPage.css";

export function TurnPage({ id, traceUrl }: { id: string; traceUrl: string | null }) {
  const query = useTurn(id);
  return (
    <>
      <PageTitle title={t("Turn")} />
      {hasStatus(query.error, 404) || hasStatus(query.error, 400) ? (
        <NotStored title={t("There is no such turn")} />
      ) : (
        <Loaded query={query} height={480}>
          {(turn) => (
            <SourceContext value={toSource(turn.dimensions.source)}>
              <Details turn={turn} traceUrl={traceUrl} />
            </SourceContext>
          )}
        </Loaded>
      )}
    </>
  );
}

function Details({ turn, traceUrl }: { turn: TurnDetail & Verdicts; traceUrl: string | null }) {
  const { page } = useScopeLinks();
  const source = toSource(turn.dimensions.source);
  const sessionOf = useSessionLink();
  return (
    <div className="stack">
      {source === "simulated" && <SimulatedNotice realPath="/turns" />}
      <div className="turn-head">
        <p className="note">
          <Link href={page("/turns", { source }, { kind: isVoice(turn) ? "voice" : undefined })}>
            {t("All turns")}
          </Link>{" "}
          / <code>{turn.id}</code>
        </p>
        <div className="row turn-name">
          <h1>{t("Turn at {time}", { time: formatMoment(turn.started_at) })}</h1>
          <OutcomeBadge outcome={turn.outcome} />
          <p className="muted">{describeSetting(turn)}</p>
          {turn.dimensions.session && <Link href={sessionOf(turn)}>{t("Whole session")}</Link>}
          <TraceLink turn={turn} template={traceUrl} />
        </div>
      </div>
      <TurnNotes turn={turn} />
      <TurnVerdicts turn={turn} />
      <div className="columns turn-columns">
        <div className="stack">
          <WhereTimeWent turn={turn} />
          {!isServerOnly(turn) && !isVoice(turn) && <Stream turn={turn} />}
          <Dropped turn={turn} />
          <TurnMetrics turn={turn} />
        </div>
        <div className="stack">
          <TurnDimensions turn={turn} />
        </div>
      </div>
    </div>
  );
}
