import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { startCollector } from "./support/collector";
import { test as base, expect, expectPhasesToAddUp } from "./support/fixtures";
import { startProbe } from "./support/probe-run";
import { delta, ENDING, play, untilClosed, usualReply, WORDS } from "./support/replies";

const PROMPT = "Tell me about otters";
const CHAT_APP = readFileSync(new URL("pages/chat.js", import.meta.url));
const COMPOSER = `<form><input aria-label="Message"><button>Send</button></form><main></main>`;

const test = base.extend({
  /** Runs the probe, by default on a chat page without the SDK, whose `/ask` gives the usual reply. */
  probe: async ({ site }, use) => {
    const folder = mkdtempSync(join(tmpdir(), "probe-"));
    site.on("/ask", play(usualReply()));
    site.file("/chat.js", "text/javascript", CHAT_APP);

    const probe = {
      folder,
      page(body = COMPOSER, headers = {}) {
        const html = `<!doctype html>${body}<script src="/chat.js"></script>`;
        site.file("/", "text/html", html, headers);
      },
      start: (options: string[], url = site.url) =>
        startProbe(folder, ["page", url, "--prompt", PROMPT, ...options]),
      run: (options: string[], url?: string) => probe.start(options, url).result,
    };
    probe.page();
    await use(probe);
    rmSync(folder, { recursive: true });
  },
});

test("the demo is measured from its URL alone, beside its own copy of the SDK", async ({
  probe,
}) => {
  const demo = await startCollector({ command: "demo" });
  try {
    const { status, file, run, rounds } = await probe.run(["--rounds", "2"], `${demo.url}/demo/`);
    expect(status).toBe(0);
    expect(run).toMatchObject({ probe: "page", environment: { browser: expect.any(String) } });
    expect(rounds).toMatchObject([
      { seq: 0, kind: "cold", ok: true },
      { seq: 1, kind: "warm", ok: true },
    ]);
    for (const round of rounds) {
      expect(round.t_callback).toBeGreaterThan(round.t_submit);
      expect(round.t_visible).toBeGreaterThanOrEqual(round.t_callback);
      expectPhasesToAddUp(round);
    }
    expect(file).not.toMatch(/otters|simulated model/);

    const turnsOf = async (source) => (await demo.api(`turns?where=source:${source}`)).turns;
    await expect.poll(() => turnsOf("probe")).not.toEqual([]);
    expect(await turnsOf("user")).toEqual([]);
  } finally {
    await demo.stop();
  }
});

test("a strict content security policy stays in force, and a search box is passed over", async ({
  probe,
  site,
}) => {
  const inline = `<script>document.querySelector("form").remove()</script>`;
  probe.page(`${COMPOSER}<textarea placeholder="Search chats" autofocus></textarea>${inline}`, {
    "content-security-policy": "default-src 'none'; script-src 'self'; connect-src 'self'",
  });
  let asked;
  site.on("/ask", (request, response) => {
    asked = text(request);
    play(usualReply())(request, response);
  });
  const throttles = ["--cpu-throttle", "2", "--latency", "400ms", "--bandwidth", "1600"];
  const { run, rounds } = await probe.run(["--rounds", "1", ...throttles]);
  expect(rounds).toMatchObject([{ ok: true }]);
  expect(await asked).toContain(PROMPT);
  expect(run.environment).toMatchObject({ cpu_throttle: 2, network: "400 ms, 1600 kbit/s" });
  expect(rounds[0].metrics["ttft.callback"]).toBeGreaterThan(300);
});

test("selectors name the box, the button and the reply", async ({ probe }) => {
  probe.page(`${COMPOSER}<textarea placeholder="Ask support"></textarea>`);
  const selectors = ["--input", "form", "--send", "button", "--reply", "main"];
  expect((await probe.run(["--rounds", "1", ...selectors])).rounds).toMatchObject([{ ok: true }]);
});

test("a cold round forgets cookies, unless a profile keeps them", async ({ probe, site }) => {
  const cookies = [];
  site.on("/ask", (request, response) => {
    cookies.push(request.headers.cookie);
    play(usualReply(), { "set-cookie": "login=yes; max-age=3600" })(request, response);
  });
  const { rounds } = await probe.run(["--rounds", "2", "--cold", "2"]);
  expect(rounds.map((round) => round.kind)).toEqual(["cold", "cold", "warm"]);
  expect(cookies.splice(0)).toEqual([undefined, undefined, "login=yes"]);

  const profile = join(probe.folder, "profile");
  mkdirSync(profile);
  await probe.run(["--rounds", "1", "--cold", "2", "--profile", profile]);
  expect(cookies).toEqual([undefined, "login=yes"]);
  expect(readdirSync(profile)).toContain("Default");
});

test("rounds that fail or time out stay in the file, and say why", async ({ probe, site }) => {
  const answers = [
    (_, response) => response.writeHead(503).end(),
    (_, response) => response.writeHead(200, { "content-length": 2 }).end("{}"),
    play(usualReply()),
  ];
  site.on("/ask", (request, response) => answers.shift()(request, response));
  const { rounds } = await probe.run(["--rounds", "3", "--timeout", "3s"]);
  expect(rounds).toMatchObject([
    { ok: false, t_visible: null, err: expect.stringContaining("HTTP 503") },
    { ok: false, t_callback: null, err: expect.stringMatching(/timed out.*\/ask: not streamed/) },
    { ok: true },
  ]);
});

test("Ctrl-C leaves the finished rounds, and no browser", async ({ probe, site }) => {
  const { child, result } = probe.start([]);
  let hungUp;
  const interrupt = (response) => {
    hungUp = untilClosed(response);
    child.kill("SIGINT");
    return hungUp;
  };
  const answers = [play(usualReply()), play([interrupt])];
  site.on("/ask", (request, response) => answers.shift()(request, response));
  expect((await result).rounds).toMatchObject([{ seq: 0, ok: true }]);
  await hungUp;
});

for (const [options, message] of [
  [["--browser", "/no/such/browser"], "correct --browser"],
  [["--browser", "false"], "must name a Chromium"],
  [["--profile", "/no/such/profile"], "is not a folder"],
  [["--input", "<"], '--input "<" is not a CSS selector'],
  [["--input", "#none", "--timeout", "200ms"], '--input "#none" matches no box'],
  [["--send", "#none", "--timeout", "200ms"], '--send "#none" matches nothing'],
  [["--reply", "#none"], '--reply "#none" matches nothing'],
]) {
  test(`${options.slice(0, 2).join(" ")} is refused, and leaves no file`, async ({ probe }) => {
    const { status, stderr, file } = await probe.run(options);
    expect(stderr).toContain(message);
    expect({ status, file }).toEqual({ status: 2, file: "" });
  });
}

test("the prompt is not typed into a login form", async ({ probe }) => {
  probe.page(`<form><input name="who"><input type="password"></form>`);
  const { status, stderr } = await probe.run(["--timeout", "200ms"]);
  expect(stderr).toContain("log in first");
  expect(status).toBe(2);
});

test("a side request that is painted first does not stand for the reply", async ({
  probe,
  site,
}) => {
  site.on("/title", play([delta({ content: "Otters" }), ENDING]));
  site.on("/ask", play(usualReply(1200)));
  probe.page(`${COMPOSER}<script>
    addEventListener("submit", async () => {
      const title = await fetch("/title", { method: "POST" });
      for await (const _ of title.body);
      add("title", "Otters");
    });
  </script>`);
  const { rounds } = await probe.run(["--rounds", "1"]);
  expect(rounds).toMatchObject([{ ok: true, resp_len: WORDS.join("").length }]);
});
