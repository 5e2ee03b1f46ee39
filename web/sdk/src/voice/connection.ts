// What the connection to the agent says of itself.

import { log, now } from "../host";
import type { Measures } from "../types";
import type { Connection } from "./types";

export interface Network {
  /** The latest round-trip time, jitter and loss. */
  latest: Measures;
  follow(connection: Connection): void;
  startPings(send: (id: number) => void): (id: number) => void;
  /** Call it every second. */
  poll(): void;
  backlog(): number | undefined;
}

/** WebRTC hides a shorter loss so well that nobody hears it. */
const SHORTEST_CONCEALMENT_MS = 20;
/** It counts samples at Opus's rate. */
const SAMPLES_PER_MS = 48;

export function createNetwork(
  onConcealed: (events: number, ms: number, since: number) => void,
  onReconnect: () => void,
): Network {
  const latest: Measures = {};
  let current: Connection | undefined;
  let previous: RTCStatsReport | undefined;
  let previousAt = 0;
  let sendPing: ((id: number) => void) | undefined;

  const readStats = (report: RTCStatsReport): void => {
    for (const stats of report.values()) {
      const growth = (name: string) => stats[name] - previous?.get(stats.id)?.[name];
      // A call that has lost its route goes on over another pair of addresses.
      if (growth("selectedCandidatePairChanges")) onReconnect();
      if (stats.nominated && stats.state === "succeeded") {
        latest["audio.upstream.rtt"] = stats.currentRoundTripTime * 1000;
      }
      if (stats.kind !== "audio") continue;
      if (stats.type === "remote-inbound-rtp") {
        latest["audio.upstream.jitter"] = stats.jitter * 1000;
        latest["audio.packet_loss"] = stats.fractionLost;
      }
      if (stats.type === "inbound-rtp") {
        latest["audio.jitter_buffer"] =
          (growth("jitterBufferDelay") / growth("jitterBufferEmittedCount")) * 1000;
        const ms = (growth("concealedSamples") - growth("silentConcealedSamples")) / SAMPLES_PER_MS;
        if (ms > SHORTEST_CONCEALMENT_MS) onConcealed(growth("concealmentEvents"), ms, previousAt);
      }
    }
    previous = report;
    previousAt = now();
  };

  return {
    latest,
    follow(connection) {
      if (current && current !== connection) onReconnect();
      current = connection;
    },
    startPings(send) {
      let last: number | undefined;
      sendPing = send;
      // The id is the time of sending, so nothing is kept for pings that never return.
      return (id) => {
        const time = now() - id;
        // A long task that holds up one echo is not the network's doing.
        latest["audio.upstream.rtt"] = Math.min(time, last ?? time);
        latest["audio.upstream.jitter"] = Math.abs(time - (last as number));
        last = time;
      };
    },
    poll() {
      (current as RTCPeerConnection | undefined)?.getStats?.().then(readStats).catch(log);
      sendPing?.(now());
    },
    backlog: () => (current as WebSocket | undefined)?.bufferedAmount,
  };
}
