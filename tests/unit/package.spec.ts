import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { expect, test } from "@playwright/test";

test("the packed SDK has types, and is safe to use during server-side rendering", () => {
  const folder = mkdtempSync(join(tmpdir(), "tokenglass-"));
  const run = (program, ...args) =>
    execFileSync(program, args, { cwd: folder, encoding: "utf8", stdio: "pipe" });
  const archive = run("npm", "pack", "--silent", resolve("web/sdk")).trim();
  writeFileSync(join(folder, "package.json"), '{"type": "module"}');
  run("npm", "install", "--offline", "--no-audit", archive);

  const program = `import { init } from "tokenglass";
    import { createPacer } from "tokenglass/remedies";
    import { initVoice } from "tokenglass/voice";
    void createPacer;
    const voice = initVoice({ app: "shop", onTurn: (turn) => turn.marks.audible });
    voice.ping(() => {})(1);
    voice.stop();
    const glass = init({ endpoint: "http://localhost:4318", app: "shop", release: "1.4.0" });
    glass.setContext({ user: "u-1" });
    glass.startTurn().end();
    console.log(String(glass.feltSlow()));
    glass.stop();`;
  writeFileSync(join(folder, "page.ts"), program);
  run(resolve("web/node_modules/.bin/tsc"), "--strict", "--module", "nodenext", "page.ts");
  expect(run("node", "page.js")).toBe("false\n");
  rmSync(folder, { recursive: true });
});
