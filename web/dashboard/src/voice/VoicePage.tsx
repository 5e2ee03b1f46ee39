import { useAddress } from "../address/address";
import { useCatalogue } from "../api/catalogue";
import { useSummaries } from "../api/queries";
import { FeltSlow } from "../diagnosis/FeltSlow";
import { Findings } from "../diagnosis/Findings";
import { t } from "../language/translate";
import { Breakdown } from "../overview/Breakdown";
import { Charts } from "../overview/Charts";
import { WhereTimeGoes } from "../overview/WhereTimeGoes";
import { useIsKindAllowed } from "../scope/kinds";
import { NoMatches } from "../scope/NoMatches";
import { KindContext } from "../scope/narrowing";
import { useScope } from "../scope/scope";
import { QueryError } from "../ui/ErrorNotice";
import { PageTitle } from "../ui/PageTitle";
import { Conversations } from "./Conversations";
import { NoVoice } from "./NoVoice";
import { Stages } from "./Stages";
import { TheSilence } from "./TheSilence";
import { HEARD, SENT, VOICE_WAITS } from "./waits";
import "./voice.css";

export function VoicePage() {
  return (
    <KindContext value="voice">
      <PageTitle title={t("Voice")} asHeading />
      {useIsKindAllowed("voice") ? <Panels /> : <NoMatches />}
    </KindContext>
  );
}

function Panels() {
  const catalogue = useCatalogue();
  const { params } = useAddress();
  const { filters } = useScope();
  const { data: summaries, error } = useSummaries(VOICE_WAITS);

  // A bad range or filter would fail every panel alike, so say it once.
  if (!summaries) return <QueryError error={error} />;
  if (!summaries.some(({ groups }) => groups[0]?.turns)) {
    return filters.length > 0 ? <NoMatches /> : <NoVoice />;
  }
  const measured = summaries.filter(({ groups }) => groups[0]?.count).map(({ metric }) => metric);
  const lead = measured[0] ?? SENT;
  const metric = params.get("metric") || lead;
  const choices = (["voice_wait", "voice_stage", "voice_phase", "audio"] as const)
    .flatMap(catalogue.group)
    // Percentiles of a rate that is 0 or 1 for each turn say nothing.
    .filter(({ name }) => name !== "vad.split_rate");
  return (
    <>
      <Findings metric={lead} choices={choices} />
      <div className="columns overview-lead">
        <TheSilence lead={lead} measured={measured} />
        <WhereTimeGoes metric={lead} />
      </div>
      <Stages />
      <Charts metric={metric} choices={choices} />
      <Breakdown metric={metric} usualDimension={lead === HEARD ? "region" : "model"} />
      <FeltSlow />
      <Conversations />
    </>
  );
}
