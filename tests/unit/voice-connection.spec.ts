import { expect, test } from "@playwright/test";
import { createNetwork } from "../../web/sdk/src/voice/connection";

test("WebRTC's statistics give upstream figures, and concealed sound as underruns", async () => {
  const concealed = [];
  let reconnects = 0;
  let stats;
  const network = createNetwork(
    (events, ms) => concealed.push([events, ms]),
    () => reconnects++,
  );
  network.follow({ getStats: async () => stats });
  const poll = (routes, inbound) => {
    const report = [
      { type: "transport", selectedCandidatePairChanges: routes },
      { type: "candidate-pair", nominated: true, state: "succeeded", currentRoundTripTime: 0.08 },
      { type: "candidate-pair", nominated: false, state: "succeeded", currentRoundTripTime: 0.5 },
      { type: "remote-inbound-rtp", kind: "audio", jitter: 0.012, fractionLost: 0.25 },
      { type: "remote-inbound-rtp", kind: "video", jitter: 0.5, fractionLost: 0.9 },
      { type: "inbound-rtp", kind: "audio", ...inbound },
    ];
    stats = new Map(report.map((one, id) => [id, { id, ...one }]));
    network.poll();
    return new Promise(setImmediate);
  };
  const counters = (
    delay,
    emitted,
    concealedSamples,
    silentConcealedSamples,
    concealmentEvents,
  ) => ({
    jitterBufferDelay: delay,
    jitterBufferEmittedCount: emitted,
    concealedSamples,
    silentConcealedSamples,
    concealmentEvents,
  });
  await poll(1, counters(900, 48_000, 9600, 0, 3));
  await poll(2, counters(900 + 2880, 96_000, 9600 + 14_400, 9600, 5));

  expect(network.latest).toEqual({
    "audio.upstream.rtt": 80,
    "audio.upstream.jitter": 12,
    "audio.packet_loss": 0.25,
    "audio.jitter_buffer": 60,
  });
  expect(reconnects).toBe(1);
  expect(concealed).toEqual([[2, 100]]);
});
