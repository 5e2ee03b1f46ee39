import { rich } from "../language/translate";
import "../ui/hint.css";

export function VoiceSetupHint() {
  return (
    <p className="note hint">
      {rich(
        "Point a Pipecat, LiveKit or hand-written agent's OTLP exporter at {address}. To time the silence that people hear, also give `tokenglass/voice` the page's microphone and reply.",
        { address: <code>{location.origin}</code> },
      )}
    </p>
  );
}

export function AgentOnlyHint() {
  return (
    <p className="note hint">
      {rich(
        "Only the agent's side is known here, without the network and playout, as on a phone call. In a browser, `tokenglass/voice` adds what people hear.",
      )}
    </p>
  );
}

export function PageOnlyHint() {
  return (
    <p className="note hint">
      {rich(
        "Only the page's side is known here. To split the silence into stages, export the agent's spans and pass each exchange's `traceparent` to `voice.link()`.",
      )}
    </p>
  );
}
