import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { startCollector } from "./support/collector";
import { test as base, expect } from "./support/fixtures";
import { startProbe } from "./support/probe-run";

const RATE = 16_000;
const APP = readFileSync(new URL("pages/answering-machine.js", import.meta.url));
const PAGE = `<!doctype html><button id="call">Call</button><main></main><script src="/app.js"></script>`;
const STRICT = { "content-security-policy": "default-src 'self'" };

/** A 16-bit WAV file of a tone of `ms`, with silence before and after it. */
function tone(ms: number, level = 0.3, [before, after] = [0, 0]) {
  const samples = Int16Array.from({ length: ((before + ms + after) * RATE) / 1000 }, (_, index) => {
    const time = (index * 1000) / RATE - before;
    return time >= 0 && time < ms ? level * 32767 * Math.sin(time * 2) : 0;
  });
  const head = Buffer.from(
    "RIFF....WAVEfmt \x10\0\0\0\x01\0\x01\0........\x02\0\x10\0data....",
    "latin1",
  );
  const fields = { 4: samples.byteLength + 36, 24: RATE, 28: RATE * 2, 40: samples.byteLength };
  for (const [offset, value] of Object.entries(fields)) head.writeUInt32LE(value, Number(offset));
  return Buffer.concat([head, Buffer.from(samples.buffer)]);
}

const test = base.extend({
  probe: async ({ site }, use) => {
    const folder = mkdtempSync(join(tmpdir(), "probe-"));
    site.file("/", "text/html", PAGE, STRICT);
    site.file("/app.js", "text/javascript", APP);
    site.file("/reply.wav", "audio/wav", tone(300));
    await use((query: string, options: string[], speech = tone(400, 0.3, [100, 600])) => {
      const audio = join(folder, "speech.wav");
      writeFileSync(audio, speech);
      return startProbe(folder, ["voice", `${site.url}/?${query}`, "--audio", audio, ...options])
        .result;
    });
    rmSync(folder, { recursive: true });
  },
});

const CALL = ["--start", "#call", "--settle", "700ms"];

test("a reply is timed from the end of speech, through Web Audio, an element or WebRTC", async ({
  probe,
}) => {
  const { status, stdout, run, rounds } = await probe("way=webaudio&way=element&way=webrtc", [
    ...[...CALL, "--rounds", "3", "--timeout", "10s"],
    ...["--budget", "e2e.first_audio p50 < 500ms"],
  ]);
  expect(run).toMatchObject({ probe: "voice", input: { bytes: 35_244 } });
  expect(rounds).toMatchObject(["cold", "warm", "warm"].map((kind) => ({ kind, err: null })));
  for (const { t_submit, t_audible, metrics } of rounds) {
    // The page waits 900 ms. From the file's end it would be 300, and from its start 1,400.
    expect(metrics["e2e.first_audio"]).toBeGreaterThan(800);
    expect(metrics["e2e.first_audio"]).toBeLessThan(1380);
    expect(t_audible - t_submit).toBeCloseTo(metrics["e2e.first_audio"], 1);
  }
  expect(stdout).toMatch(/e2e\.first_audio p50 < 500ms is missed/);
  expect(status).toBe(1);
});

test("a written reply is timed to its paint", async ({ probe }) => {
  const options = ["--start", "#call", "--settle", "300ms", "--text", "main", "--rounds", "1"];
  const { status, rounds } = await probe("way=text", options);
  expect(rounds).toMatchObject([{ err: null, t_visible: expect.any(Number) }]);
  expect(rounds[0].metrics["e2e.first_text"]).toBeGreaterThan(800);
  expect(status).toBe(0);
});

test("a round without a reply stays in the file, and reaches the collector as failed", async ({
  probe,
}) => {
  const collector = await startCollector();
  try {
    const options = [...CALL, "--rounds", "1", "--timeout", "1s", "--collector", collector.url];
    const { rounds } = await probe("way=silence", options);
    expect(rounds).toMatchObject([
      { ok: false, err: expect.stringContaining("no reply was heard") },
    ]);
    expect((await collector.api("turns?where=source:probe")).turns).toMatchObject([
      { id: rounds[0].input_id, outcome: "error", dimensions: { kind: "voice" } },
    ]);
  } finally {
    await collector.stop();
  }
});

for (const [message, speech] of [
  ["is not a WAV file", Buffer.from("ID3 and so on")],
  ["is silent", tone(200, 0)],
  [
    "never asked for the microphone; name its start button with --start (the page has #call)",
    tone(200),
  ],
] as const) {
  test(`it says "${message}", and leaves no file`, async ({ probe }) => {
    const { status, stderr, file } = await probe("", ["--timeout", "200ms"], speech);
    expect(stderr).toContain(message);
    expect({ status, file }).toEqual({ status: 2, file: "" });
  });
}
