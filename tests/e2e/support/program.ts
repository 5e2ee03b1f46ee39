import { spawn } from "node:child_process";
import { once } from "node:events";

export interface Surroundings {
  cwd?: string;
  env?: Record<string, string>;
}

/** Starts a server, and waits until it prints its loopback address after `announcement`. */
export async function startProgram(
  [command = "", ...args]: string[],
  announcement: string,
  { cwd, env }: Surroundings = {},
) {
  // A bare environment, so that no key, proxy or exporter setting of the developer's applies.
  const child = spawn(command, args, { cwd, env: { PATH: process.env.PATH, ...env } });
  const closed = once(child, "close");
  const address = new RegExp(`${announcement}.*?(127\\.0\\.0\\.1:\\d+)\\s`);
  let log = "";
  const url = await new Promise<string>((resolve, reject) => {
    for (const output of [child.stdout, child.stderr]) {
      output.on("data", (text) => {
        log += text;
        const found = address.exec(log);
        if (found) resolve(`http://${found[1]}`);
      });
    }
    closed.then(() => reject(new Error(`${command} ended:\n${log}`)), reject);
  });
  return {
    url,
    output: () => log,
    signal: (signal: NodeJS.Signals) => child.kill(signal),
    async stop() {
      child.kill();
      await closed;
    },
  };
}
