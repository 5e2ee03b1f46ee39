import { createServer } from "node:http";
import { test as base, expect } from "@playwright/test";
import { buildSync } from "esbuild";
import { WebSocketServer } from "ws";
import { createEchoServer } from "../unit/support/numbered-server";
import { startSite } from "./support/site";

const bundle = (contents, options = {}) =>
  buildSync({
    stdin: { contents, resolveDir: "web/sdk/src/remedies" },
    bundle: true,
    write: false,
    ...options,
  }).outputFiles[0].text;

/** A page that has the remedies as `remedies`. */
const test = base.extend({
  site: [
    async ({ page }, use) => {
      const server = createServer();
      const site = await startSite(server);
      site.file(
        "/remedies.js",
        "text/javascript",
        bundle('export * from "."', { globalName: "remedies" }),
      );
      site.file("/", "text/html", '<!doctype html><script src="/remedies.js"></script><input>');
      await page.goto(site.url);
      await use({ ...site, server });
      site.stop();
    },
    { auto: true },
  ],
});

/**
 * Renders one second offline. Each step is `[second, action, samples]`, and the audio that is pushed
 * is one rising ramp, so that any gap or overlap shows. Returns the stretches of sound.
 */
async function render({ steps, from, to }) {
  const context = new OfflineAudioContext(1, to, to);
  const underruns = [];
  const queue = remedies.createAudioQueue(context, {
    sampleRate: from,
    onUnderrun: (ms) => underruns.push(ms),
  });
  const ramp = new Uint8Array(
    Int16Array.from({ length: 30_000 }, (_, index) => 1000 + index).buffer,
  );
  let offset = 0;
  for (const [second, action, sizes = []] of steps) {
    context.suspend(second).then(() => {
      if (action !== "push") queue[action]();
      for (const bytes of sizes) {
        queue.push(ramp.slice(offset, offset + bytes).buffer);
        offset += bytes;
      }
      context.resume();
    });
  }
  const samples = (await context.startRendering()).getChannelData(0).map((value) => value * 32768);
  const stretches = [];
  samples.forEach((value, index) => {
    if (!value) return;
    if (!samples[index - 1])
      stretches.push({ startMs: (1000 * index) / to, first: value, worstStep: 0 });
    const stretch = Object.assign(stretches.at(-1), {
      endMs: (1000 * (index + 1)) / to,
      last: value,
    });
    const stray = samples[index - 1] ? Math.abs(value - samples[index - 1] - from / to) : 0;
    stretch.worstStep = Math.max(stretch.worstStep, stray);
  });
  return { stretches, underruns };
}

test("an offline render of the audio queue has no gap or overlap", async ({ page }) => {
  // 15,000 samples, in pieces that cut samples in two.
  const steps = [
    [0, "push", [1, 4801, 7, 0, 2999]],
    [0.1, "push", [640, 641, 9000]],
    [0.2, "push", [3, 11_908]],
  ];
  for (const [from, to] of [
    [48_000, 48_000],
    [24_000, 48_000],
    [22_050, 48_000],
    [16_000, 44_100],
    [24_000, 16_000],
  ]) {
    const { stretches, underruns } = await page.evaluate(render, { steps, from, to });
    expect([stretches.length, underruns], `${from} to ${to} Hz`).toEqual([1, []]);
    expect(stretches[0]).toMatchObject({ startMs: 40, first: 1000 });
    expect(stretches[0].last).toBeGreaterThan(15_999 - from / to);
    expect(stretches[0].worstStep).toBeLessThan(0.01);
  }
});

test("the audio queue resumes after an underrun, and stops at once", async ({ page }) => {
  const steps = [
    [0, "push", [3200]],
    [0.2, "push", [3200, 16_000]],
    [0.4, "stop"],
    [0.6, "push", [3200]],
    [0.64, "end"],
    [0.8, "push", [3200]],
  ];
  const { stretches, underruns } = await page.evaluate(render, { steps, from: 16_000, to: 16_000 });
  const times = stretches.map(({ startMs, endMs }) => [startMs, endMs]);
  expect(times).toEqual([
    [40, 140],
    [280, 400],
    [640, 740],
    [840, 940],
  ]);
  expect(stretches[1].first).toBe(stretches[0].last + 1);
  expect(underruns).toEqual([140]);
});

test("the microphone comes as whole frames at the rate asked for", async ({ page }) => {
  await page.click("input");
  const frames = await page.evaluate(async () => {
    const context = new AudioContext();
    const [tone, sink] = [context.createOscillator(), context.createMediaStreamDestination()];
    tone.frequency.value = 400;
    tone.connect(sink);
    tone.start();
    const frames = [];
    await new Promise((resolve, reject) => {
      const onFrame = (pcm) => pcm.some(Boolean) && frames.push([...pcm]) === 25 && resolve();
      remedies.captureMicrophone({ stream: sink.stream, onFrame }).catch(reject);
    });
    return frames;
  });
  expect(new Set(frames.map(({ length }) => length))).toEqual(new Set([320]));
  // At 16 kHz the tone repeats every 40 samples. A stalled machine may spoil a few frames.
  const isTone = (frame) =>
    Math.max(...frame) > 30_000 &&
    frame.slice(40).every((sample, index) => Math.abs(sample - frame[index]) < 500);
  expect(frames.filter(isTone).length).toBeGreaterThan(10);
});

test("the socket resumes on a real connection that keeps breaking", async ({ page, site }) => {
  const echo = createEchoServer();
  let connections = 0;
  new WebSocketServer({ server: site.server }).on("connection", (socket) => {
    connections++;
    const read = echo.accept((data) => socket.send(data));
    const breakAt = echo.received.length + 30;
    socket.on("message", (data, isBinary) => {
      if (echo.received.length === breakAt) socket.terminate();
      else read(isBinary ? data : `${data}`);
    });
  });
  const heard = await page.evaluate(
    () =>
      new Promise((resolve) => {
        const heard = [];
        const onAudio = (audio) => heard.push(new Int16Array(audio)[0]);
        const socket = remedies.openSocket("/voice", { onAudio, onMessage: () => resolve(heard) });
        for (let index = 0; index < 100; index++) socket.send(new Int16Array(320).fill(index));
        socket.send({ type: "end" });
      }),
  );
  expect(heard).toEqual([...Array(100).keys()]);
  expect(connections).toBeGreaterThan(3);
});

test("focus opens the connection that the request then uses", async ({ page }) => {
  const api = await startSite();
  const seen = [];
  api.on("/ask", ({ method, socket }, response) => {
    seen.push([method, socket.remotePort]);
    response.writeHead(200, { "access-control-allow-origin": "*", "content-length": 0 }).end();
  });
  const url = `${api.url}/ask`;
  await page.evaluate(
    (url) => void remedies.warmUpOnFocus(document.querySelector("input"), url),
    url,
  );
  await page.locator("input").pressSequentially("Hello");
  await page.waitForFunction((url) => performance.getEntriesByName(url).length, url);
  await page.evaluate((url) => fetch(url, { method: "POST" }), url);
  expect(seen).toEqual([
    ["HEAD", seen[0][1]],
    ["POST", seen[0][1]],
  ]);
  api.stop();
});

test("importing one remedy brings in no other", () => {
  const signs = {
    createPacer: "Segmenter",
    createAudioQueue: "createBufferSource",
    captureMicrophone: "registerProcessor",
    openSocket: "WebSocket",
    warmUpOnFocus: "focusin",
  };
  for (const [name, sign] of Object.entries(signs)) {
    const code = bundle(`export { ${name} } from "."`, { format: "esm", minify: true });
    expect(Object.values(signs).filter((any) => code.includes(any))).toEqual([sign]);
  }
});
