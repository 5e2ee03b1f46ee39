// Each remedy off and on. Every service here is simulated.

import { cpus } from "node:os";
import { parseArgs } from "node:util";
import { agent, hesitation } from "./agent";
import { audioQueue, microphone, socket } from "./audio/trials";
import { bursts, pacer, warmUp } from "./chat";
import { failover, switchTime } from "./standby";
import { Trial } from "./trial";

const TRIALS: Record<string, (trial: Trial) => Promise<void>> = {
  pacer,
  bursts,
  "warm-up": warmUp,
  failover,
  "switch-time": switchTime,
  "audio-queue": audioQueue,
  microphone,
  socket,
  agent,
  hesitation,
};

async function main(): Promise<number> {
  const { values, positionals } = parseArgs({
    options: { rounds: { type: "string" } },
    allowPositionals: true,
  });
  const rounds = values.rounds === undefined ? undefined : Number(values.rounds);
  if (rounds !== undefined && !(Number.isInteger(rounds) && rounds > 1)) {
    throw new Error("--rounds takes a whole number above 1");
  }
  const chosen = (positionals.length ? positionals : Object.keys(TRIALS)).map((name) => {
    const run = TRIALS[name];
    if (!run)
      throw new Error(`there is no trial "${name}"; choose from ${Object.keys(TRIALS).join(", ")}`);
    return { name, run };
  });

  console.log(`Simulated services, on ${cpus().length} cores of ${cpus()[0]?.model}`);
  let hasMissed = false;
  for (const { name, run } of chosen) {
    console.log(`\n== ${name}`);
    const trial = new Trial(name, rounds);
    await run(trial).finally(() => trial.end());
    hasMissed ||= trial.hasMissed;
  }
  return Number(hasMissed);
}

process.exitCode = await main().catch((error) => {
  console.error(error.message);
  return 2;
});
