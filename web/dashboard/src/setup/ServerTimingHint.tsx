import { rich } from "../language/translate";
import "../ui/hint.css";

const TIMINGS = "queue;dur=12, prefill;dur=230";

export function ServerTimingHint() {
  return (
    <p className="note hint">
      {rich(
        "To see the backend's share, have it send the header {header} or the SSE comment {comment}",
        {
          header: <code>{`Server-Timing: ${TIMINGS}`}</code>,
          comment: <code>{`: server-timing ${TIMINGS}`}</code>,
        },
      )}
    </p>
  );
}
