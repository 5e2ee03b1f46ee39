import { rich, t } from "../language/translate";
import { WidenRange } from "../scope/WidenRange";
import { Empty } from "../ui/Empty";

export function NoVoice() {
  return (
    <Empty title={t("No voice turns in this range")}>
      <p className="muted">
        {rich(
          "Point a Pipecat, LiveKit or hand-written agent's OTLP exporter at {address}. To time the silence that people hear, also give `tokenglass/voice` the page's microphone and reply.",
          { address: <code>{location.origin}</code> },
        )}
      </p>
      <WidenRange />
    </Empty>
  );
}
