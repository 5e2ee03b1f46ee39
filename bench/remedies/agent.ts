// The voice agent's remedies, on the demo's voice page.

import { quantile } from "../quantile";
import { type Run, type Trial, valuesOf } from "./trial";

const WAIT = "e2e.first_audio";

/** On a demo of its own, so that no run fills another's prefix cache. */
async function probe(trial: Trial, audio: string, remedies: string, rounds: number) {
  const demo = await trial.startDemo(remedies);
  const page = `${demo}/demo/voice.html?measure=0${remedies === "off" ? "" : `&remedies=${remedies}`}`;
  return { ...(await trial.probeVoice(remedies, rounds, page, audio, "#microphone")), demo };
}

export async function agent(trial: Trial): Promise<void> {
  const audio = await trial.record("How long did I wait?");
  const measure = (remedies: string) => probe(trial, audio, remedies, 11);
  const [off, all, endpointer] = await Promise.all([
    measure("off"),
    measure("all"),
    measure("endpointer"),
  ]);
  const others = await Promise.all(["early-start", "stable-prompt", "chunker"].map(measure));
  for (const on of [endpointer, ...others, all]) await trial.compare(off, on, [WAIT]);
  const p90 = ({ warm }: Run) => quantile(valuesOf(warm, WAIT), 90);
  trial.expectCut(`P90 of ${WAIT}`, p90(off), p90(all), 0.5);
}

/** The endpointer's own case: a speaker who stops to think. */
export async function hesitation(trial: Trial): Promise<void> {
  const audio = await trial.record('Tell me <break time="750ms"/> how long I waited');
  const measure = (remedies: string) => probe(trial, audio, remedies, 7);
  const [off, on] = await Promise.all([measure("off"), measure("endpointer")]);
  await trial.compare(off, on, [WAIT]);
  for (const { name, demo, all } of [off, on]) {
    const response = await fetch(`${demo}/api/v1/turns?where=source:probe&limit=1000`);
    const splits = valuesOf((await response.json()).turns, "vad.split_rate");
    if (!splits.length) throw new Error("the agent reported no turn");
    const count = splits.filter(Boolean).length;
    console.log(`${name}: ${count} of ${all.length} utterances were cut in two`);
  }
}
