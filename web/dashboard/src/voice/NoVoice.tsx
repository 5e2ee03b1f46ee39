import { Link } from "../address/Link";
import { useScope, useScopeLinks } from "../scope/scope";
import { Empty } from "../ui/Empty";

const WIDEST_FROM = "-30d";

export function NoVoice() {
  const { from, to } = useScope();
  const { rescoped } = useScopeLinks();
  return (
    <Empty title="No voice turns in this range">
      <p className="muted">
        Point a Pipecat, LiveKit or hand-written agent's OTLP exporter at{" "}
        <code>{location.origin}</code>. To time the silence that people hear, also give{" "}
        <code>tokenglass/voice</code> the page's microphone and reply.
      </p>
      {(from !== WIDEST_FROM || to) && (
        <Link className="button" href={rescoped({ from: WIDEST_FROM, to: undefined })}>
          Show the last 30 days
        </Link>
      )}
    </Empty>
  );
}
