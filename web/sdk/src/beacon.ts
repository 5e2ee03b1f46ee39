import { log } from "./host";
import type { TurnReport } from "./types";

const BEACON_BYTES = 4000;
/** Requests that outlive the page share 64 KiB, and the app may need some of it too. */
const KEEPALIVE_BYTES = 32_000;

export function createSender(
  endpoint: string,
  onDropped: () => void,
): (report: TurnReport) => void {
  // Taken before it is hooked, so that a beacon is never a candidate for a turn.
  const post = fetch;
  let bytesInFlight = 0;

  const send = async (report: TurnReport): Promise<void> => {
    // Plain text needs no preflight.
    const body = JSON.stringify({ version: 1, sent_at: Date.now(), turns: [report] });
    const { size } = new Blob([body]);
    // Only very long labels make it too large. The app's tags come last, and so go first.
    const fewer = Object.entries(report.dimensions).slice(0, -1);
    if (size > BEACON_BYTES && fewer[0])
      return send({ ...report, dimensions: Object.fromEntries(fewer) });

    const attempt = (keepalive: boolean) =>
      post(`${endpoint.replace(/\/$/, "")}/v1/beacons`, { method: "POST", body, keepalive });
    bytesInFlight += size;
    try {
      // A full allowance fails like a network error. Repeats are harmless, so a plain try follows.
      const response = await attempt(bytesInFlight < KEEPALIVE_BYTES).catch(() => attempt(false));
      const receipt = await response.text();
      if (!response.ok) throw receipt;
    } catch (cause) {
      onDropped();
      log("not delivered", cause);
    }
    bytesInFlight -= size;
  };
  return send;
}
