import { useState } from "react";
import { useCatalogue } from "../api/catalogue";
import type { TurnDetail } from "../api/types";
import { isOnFirstChunk } from "../backend/basis";
import { FirstChunkNote } from "../backend/FirstChunk";
import { isServerOnly } from "../backend/witnesses";
import { listed, rich, t } from "../language/translate";
import { isRemainder, phasesOf, sumOf } from "../phases/phases";
import { ScriptTagHint } from "../setup/ScriptTagHint";
import { ServerTimingHint } from "../setup/ServerTimingHint";
import { Panel } from "../ui/Panel";
import { Select } from "../ui/Select";
import { AgentOnlyHint, PageOnlyHint } from "../voice/hints";
import { isVoice, waitOf } from "../voice/waits";
import { Spans } from "./Spans";
import { Waterfall } from "./Waterfall";

const EXTENTS = [
  { name: "wait", title: t("Show the wait") },
  { name: "whole", title: t("Show whole spans") },
];

/** A turn's phases, and under them its spans, on one time axis. */
export function WhereTimeWent({ turn }: { turn: TurnDetail }) {
  const { metrics, spans = [] } = turn;
  const catalogue = useCatalogue();
  const serverOnly = isServerOnly(turn);
  const total = catalogue.metric(waitOf(turn));
  const phaseMetrics = catalogue.group(isVoice(turn) ? "voice_phase" : "phase");
  const unmeasured = phaseMetrics.filter(({ name }) => !(name in metrics) && !isRemainder(name));

  // Spans last as long as the stream, beside which the phases of the wait can be slivers.
  const hasPhases = total.name in metrics && (isVoice(turn) || !serverOnly);
  const [extent, setExtent] = useState(hasPhases ? "wait" : "whole");
  const waitEnd = Math.max(
    sumOf(phasesOf(turn, phaseMetrics)),
    metrics[total.name] ?? 0,
    metrics.first_feedback ?? 0,
  );
  const wholeEnd = Math.max(waitEnd, ...spans.map(({ start, duration }) => start + duration));
  const hasChoice = waitEnd > 0 && wholeEnd > waitEnd;
  const scale = hasChoice && extent === "wait" ? waitEnd : wholeEnd;

  return (
    <Panel
      title={t("Where the time went")}
      lead={total.meaning}
      controls={
        hasChoice && (
          <Select label={t("Time axis")} value={extent} options={EXTENTS} onChange={setExtent} />
        )
      }
    >
      <Waterfall turn={turn} totalMetric={total.name} scale={scale} />
      {!serverOnly && unmeasured.length > 0 && (
        <p className="note">
          {t("Not measured: {phases}.", { phases: listed(unmeasured.map(({ title }) => title)) })}
        </p>
      )}
      {isOnFirstChunk(turn) && (
        <FirstChunkNote>
          {rich(
            "For an exact figure, set `llm.first_token_ms` on the call's span, or put the tap before the model.",
          )}
        </FirstChunkNote>
      )}
      {spans.length > 0 && (
        <Spans spans={spans} total={turn.spans_total ?? spans.length} scale={scale} />
      )}
      {serverOnly && (isVoice(turn) ? <AgentOnlyHint /> : <ScriptTagHint />)}
      {isVoice(turn) && turn.dimensions.witness === "client" && <PageOnlyHint />}
      {"phase.wait" in metrics && !("ttft.server" in metrics) && <ServerTimingHint />}
    </Panel>
  );
}
