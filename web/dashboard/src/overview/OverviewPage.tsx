import { useEffect } from "react";
import { navigate, useAddress } from "../address/address";
import { useCatalogue } from "../api/catalogue";
import { BASIS_METRICS, unpooledFilters, useBasesQuery } from "../backend/basis";
import { pageTurnFilters, pageTurns, useWitnesses, type Witnesses } from "../backend/witnesses";
import { FeltSlow } from "../diagnosis/FeltSlow";
import { Findings } from "../diagnosis/Findings";
import { t } from "../language/translate";
import { useCountOfKind, useIsKindAllowed } from "../scope/kinds";
import { NoMatches } from "../scope/NoMatches";
import { KindContext, NarrowingContext } from "../scope/narrowing";
import { useScopeLinks } from "../scope/scope";
import { QueryError } from "../ui/ErrorNotice";
import { PageTitle } from "../ui/PageTitle";
import { BackendWait } from "./BackendWait";
import { Breakdown } from "./Breakdown";
import { Charts } from "./Charts";
import { InsideTheBackend } from "./InsideTheBackend";
import { Joined } from "./Joined";
import { Smoothness } from "./Smoothness";
import { TheWait } from "./TheWait";
import { BACKEND, USER } from "./Waits";
import { WhereTimeGoes } from "./WhereTimeGoes";
import "./OverviewPage.css";

export function OverviewPage() {
  return (
    <>
      <PageTitle title={t("Overview")} asHeading />
      <KindContext value="chat">{useIsKindAllowed("chat") ? <Panels /> : <NoChat />}</KindContext>
    </>
  );
}

function Panels() {
  const { witnesses, error, isStale } = useWitnesses();

  // A bad range or filter would fail every panel alike, so say it once.
  if (!witnesses) return <QueryError error={error} />;
  if (pageTurns(witnesses) > 0) return <PagePanels witnesses={witnesses} />;
  return witnesses.server > 0 ? <BackendPanels /> : !isStale && <NoChat />;
}

/** Where there is only voice to see, that is what opens. */
function NoChat() {
  const voiceTurns = useCountOfKind("voice");
  const voicePage = useScopeLinks().page("/voice");
  useEffect(() => {
    if (voiceTurns) navigate(voicePage, { replace: true });
  }, [voiceTurns, voicePage]);
  return voiceTurns === 0 && <NoMatches />;
}

/** A server-only turn may be the other half of a page's, so none of them counts here. */
function PagePanels({ witnesses }: { witnesses: Witnesses }) {
  const metric = useAddress().params.get("metric") || USER;
  const { group } = useCatalogue();
  const choices = group("wait");
  return (
    <NarrowingContext value={pageTurnFilters(witnesses)}>
      <Findings metric={USER} choices={[...choices, ...group("smoothness")]} />
      <div className="columns overview-lead">
        <TheWait />
        <WhereTimeGoes />
      </div>
      <Charts metric={metric} choices={choices} />
      <Smoothness />
      <FeltSlow />
      <Breakdown metric={metric} usualDimension="device" />
      <Joined witnesses={witnesses} />
    </NarrowingContext>
  );
}

function BackendPanels() {
  const asked = useAddress().params.get("metric");
  const metric = BASIS_METRICS.find((name) => name === asked) ?? BACKEND;
  const choices = BASIS_METRICS.map(useCatalogue().metric);
  const { data, error } = useBasesQuery(BACKEND);
  if (!data) return <QueryError error={error} />;
  const unpooled = unpooledFilters(data);
  return (
    <>
      <Findings metric={BACKEND} choices={choices} />
      <div className="columns overview-lead">
        <BackendWait />
        <NarrowingContext value={unpooled}>
          <InsideTheBackend />
        </NarrowingContext>
      </div>
      <NarrowingContext value={unpooled}>
        <Charts metric={metric} choices={choices} />
        <Breakdown metric={metric} usualDimension="model" />
      </NarrowingContext>
    </>
  );
}
