import type { Measures } from "../types";

/** Splits the time before the request was on the wire. */
export function measureConnect(entry: PerformanceResourceTiming): Measures {
  const dns = entry.domainLookupEnd - entry.domainLookupStart;
  // The browser's connect time includes TLS.
  const handshakes = entry.connectEnd - entry.connectStart;
  const tls = Math.min(
    handshakes,
    entry.secureConnectionStart && entry.connectEnd - entry.secureConnectionStart,
  );
  return {
    "connect.dns": dns,
    "connect.tcp": handshakes - tls,
    "connect.tls": tls,
    "connect.other": Math.max(0, entry.requestStart - entry.startTime - dns - handshakes),
  };
}
