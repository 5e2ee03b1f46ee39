// The browser's audio remedies, each against the code that it replaces.

import type { Trial } from "../trial";
import { createAgent } from "./agent";

const METRICS = ["e2e.first_audio", "audio.underruns", "audio.underrun_time"];
const OUTAGE_MS = 400;

async function measure(trial: Trial, remedy: string, outageMs = 0): Promise<void> {
  const audio = await trial.record("Is it late?");
  async function probe(name: string, query: string) {
    const { server, pieces } = createAgent(outageMs);
    const page = `${await trial.listen(server)}/${query}`;
    const run = await trial.probeVoice(name, 11, page, audio, "button");
    console.log(`${name}: ${pieces.received} of ${pieces.sent} pieces of audio reached the page`);
    return run;
  }
  const [off, on] = await Promise.all([probe("off", `?without=${remedy}`), probe("on", "")]);
  await trial.compare(off, on, METRICS);
}

export const audioQueue = (trial: Trial) => measure(trial, "audio-queue");
export const microphone = (trial: Trial) => measure(trial, "microphone");
export const socket = (trial: Trial) => measure(trial, "socket", OUTAGE_MS);
