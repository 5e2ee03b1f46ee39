import "./hint.css";

const TIMINGS = "queue;dur=12, prefill;dur=230";

export function ServerTimingHint() {
  return (
    <p className="note hint">
      To see the backend's share, have it send the header <code>Server-Timing: {TIMINGS}</code> or
      the SSE comment <code>: server-timing {TIMINGS}</code>
    </p>
  );
}
