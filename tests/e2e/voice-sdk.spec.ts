import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { test as base, expect } from "./support/fixtures";

const PAGE_SCRIPT = readFileSync(new URL("pages/voice.js", import.meta.url));
const TRACE = "4bf92f3577b34da6a3ce929d0e0e4736";
const SPAN = "00f067aa0ba902b7";

const test = base.extend({
  /** Opens a page that has the collector's voice script, and has been clicked. */
  open: async ({ page, site, collector }, use) => {
    await use(async (headers?) => {
      const html = `<!doctype html><title>Voice</title><link rel="icon" href="data:,">
        <script src="/voice.js"></script>
        <script src="${collector.url}/tokenglass-voice.js"></script>
        <button>Talk</button><main></main>`;
      site.file("/voice.js", "text/javascript", PAGE_SCRIPT);
      site.file("/", "text/html", html, headers);
      await page.goto(site.url);
      await page.locator("button").click();
    });
  },
});

/** The benchmark measures the true error. A busy machine adds to every buffer. */
function expectNear(measured, planted) {
  expect(Math.abs(measured - planted), `${measured} for ${planted}`).toBeLessThan(300);
}

/** Silence, then a square wave. */
function wav(silentMs, soundMs) {
  const samples = Buffer.alloc((silentMs + soundMs) * 8).map((_, at) =>
    at < silentMs * 8 ? 128 : at % 20 < 10 ? 100 : 156,
  );
  const words = (...values) => Buffer.from(Uint32Array.from(values).buffer);
  const format = words(16, 0x1_0001, 8000, 8000, 0x8_0001);
  const parts = ["RIFF", words(36 + samples.length), "WAVEfmt ", format, "data"];
  return Buffer.concat([...parts, words(samples.length), samples].map((part) => Buffer.from(part)));
}

test("the voice script is at most 5 kB gzipped, with its worklet inside", async ({ collector }) => {
  const read = async (name) => (await fetch(`${collector.url}/${name}`)).text();
  const script = await read("tokenglass-voice.js");
  expect(script).toContain(await read("tokenglass-voice-worklet.js"));
  expect(gzipSync(script).length).toBeLessThanOrEqual(5000);
});

test("each kind of reply is heard, after its leading silence", async ({ page, site, open }) => {
  site.file("/reply.wav", "audio/wav", wav(1000, 400));
  await open();
  const turns = await page.evaluate(async () => {
    const { context, microphone, mouth, speaker, beep } = await openCall();
    const track = context.createMediaStreamDestination();
    speaker.connect(track);
    const [live, file, muted] = [new Audio(), new Audio("/reply.wav"), new Audio()];
    live.srcObject = track.stream;
    Object.assign(muted, { srcObject: track.stream, muted: true });
    await Promise.all([live.play(), muted.play()]);
    const peer = await callOverWebRtc(track.stream, microphone);

    const turns = {};
    const replies = {
      node: speaker,
      stream: track.stream,
      live,
      file,
      peer,
      muted,
      removed: speaker,
    };
    const voices = Object.entries(replies).map(([name, reply]) => {
      const onTurn = (turn) => Object.assign(turns, { [name]: turn });
      // The embedded worklet, as a bundle has it.
      const voice = tokenglassVoice.initVoice({ endpoint: false, worklet: undefined, onTurn });
      voice.setMicrophone(microphone);
      const remove = voice.addReply(reply);
      if (name === "removed") remove();
      return voice;
    });
    await Promise.all(voices.map((voice) => voice.ready()));
    await beep(mouth, 0.1, 0.7);
    await Promise.all([file.play(), beep(speaker, 1, 1.4)]);
    await until(() => Object.keys(turns).length >= 5);
    for (const voice of voices) voice.stop();
    return turns;
  });

  for (const name of ["node", "stream", "live", "file", "peer"]) {
    expect(turns[name].outcome, name).toBe("ok");
    expectNear(turns[name].marks.audible, 1050);
  }
  expect([turns.muted.outcome, turns.removed.outcome]).toEqual(["cancelled", "cancelled"]);
  expect(turns.peer.dimensions.transport).toBe("webrtc");
  expect(turns.peer.measures["audio.upstream.rtt"]).toBeGreaterThanOrEqual(0);
  expect(turns.peer.measures["audio.jitter_buffer"]).toBeGreaterThan(0);
  expect(await page.evaluate(() => faults)).toEqual([]);
});

test("under a strict CSP and a blocked page, a turn joins the agent's spans by id", async ({
  page,
  collector,
  open,
}) => {
  const app = randomUUID();
  await open({
    "content-security-policy": `default-src 'none'; img-src data:; script-src 'self' ${collector.url}; connect-src ${collector.url}; require-trusted-types-for 'script'; trusted-types 'none'`,
  });
  await page.evaluate(
    async ([app, traceparent]) => {
      const { microphone, mouth, speaker, beep } = await openCall();
      const voice = tokenglassVoice.initVoice({ app, microphone, reply: speaker });
      await voice.ready();
      const speech = beep(mouth, 0.1, 0.6);
      // The first part is cut off at the top of a wave.
      const reply = Promise.all([beep(speaker, 1.4, 1.6006), beep(speaker, 1.75, 2)]);
      await speech;
      voice.link(traceparent);
      // Across the start of the reply.
      setTimeout(() => {
        for (const end = performance.now() + 1300; performance.now() < end; );
      });
      await reply;
      await until(() => voice.quietMs() > 0 && voice.quietMs() < Infinity);
      voice.stop();
    },
    [app, `00-${TRACE}-${SPAN}-01`],
  );
  const nanos = (ms) => `${Date.now() - 5000 + ms}000000`;
  const attributes = [{ key: "e2e.first_audio_ms", value: { doubleValue: 400 } }];
  const span = { traceId: TRACE, spanId: SPAN, name: "e2e", attributes };
  const spans = [{ ...span, startTimeUnixNano: nanos(0), endTimeUnixNano: nanos(900) }];
  await fetch(`${collector.url}/v1/traces`, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ resourceSpans: [{ scopeSpans: [{ spans }] }] }),
  });

  const stored = async () => (await collector.api(`turns?where=app:${app}`)).turns;
  await expect.poll(stored).toMatchObject([
    {
      dimensions: { kind: "voice", witness: "both" },
      metrics: { "e2e.first_audio_sent": 400, "audio.underruns": 1 },
    },
  ]);
  const [{ metrics }] = await stored();
  expectNear(metrics["e2e.first_audio"], 800);
  expect(metrics["audio.underrun_time"]).toBeCloseTo(150, -1.5);
  expect(metrics["long_task.max"]).toBeGreaterThan(1200);
  expect(await page.evaluate(() => faults)).toEqual([]);
});

test("push-to-talk is timed from its marks, with the socket's figures", async ({ page, open }) => {
  await open();
  const turns = await page.evaluate(async () => {
    const { speaker, beep } = await openCall();
    const turns = [];
    const onTurn = (turn) => turns.push(turn);
    const voice = tokenglassVoice.initVoice({ endpoint: false, reply: speaker, onTurn });
    voice.watchConnection({ bufferedAmount: 0 });
    const pong = voice.ping((id) => setTimeout(pong, 400, id));
    await voice.ready();
    voice.speechStart();
    voice.watchConnection({ bufferedAmount: 6400 });
    voice.speechEnd();
    setTimeout(voice.lastFrameSent, 400);
    setTimeout(voice.audioReceived, 800);
    await beep(speaker, 1.2, 1.4);
    await until(() => turns.length);
    voice.feltSlow();
    voice.stop();
    return turns;
  });

  expect(turns.map(({ id, seq }) => [id, seq])).toEqual([0, 1, 2].map((n) => [turns[0].id, n]));
  const { marks, measures, dimensions } = turns[2];
  expectNear(marks.last_frame_sent, 400);
  expectNear(marks.audio_received, 800);
  expectNear(marks.audible, 1200);
  expectNear(measures["audio.upstream.rtt"], 400);
  expect(measures).toMatchObject({ "audio.send_backlog": 6400, "audio.reconnects": 1 });
  expect(measures).not.toHaveProperty(["audio.packet_loss"]);
  expect(dimensions).toMatchObject({ push_to_talk: true, transport: "websocket", felt_slow: true });
});

test("a written answer counts once its words are painted @firefox", async ({
  page,
  collector,
  open,
}) => {
  const app = randomUUID();
  await open();
  await page.evaluate(async (app) => {
    const voice = tokenglassVoice.initVoice({ app, session: "call-1", text: ".answer" });
    const add = (className, textContent, hidden = false) =>
      document
        .querySelector("main")
        .appendChild(
          Object.assign(document.createElement("p"), { className, textContent, hidden }),
        );
    voice.speechStart();
    voice.speechEnd();
    add("transcript", "What I said");
    add("answer", "Not shown", true);
    const answer = add("answer", "…");
    await sleep(700);
    answer.firstChild.data = "Secret words";
  }, app);

  const stored = async () => (await collector.api(`turns?where=app:${app}`)).turns;
  await expect
    .poll(stored)
    .toMatchObject([{ dimensions: { session: "call-1", witness: "client" } }]);
  const [turn] = await stored();
  expectNear(turn.metrics["e2e.first_text"], 750);
  expect(turn.metrics).not.toHaveProperty(["e2e.first_audio"]);
  expect(JSON.stringify(turn)).not.toContain("Secret");
});

test("the app's audio is as it was, whatever the SDK is given", async ({ page, open }) => {
  await open();
  const seen = await page.evaluate(async () => {
    const { context, microphone, speaker, beep } = await openCall();
    const analyser = speaker.connect(context.createAnalyser());
    const onTurn = () => {
      throw new Error("the app's own fault");
    };
    const voice = tokenglassVoice.initVoice({
      endpoint: false,
      microphone,
      reply: speaker,
      onTurn,
    });
    await voice.ready();
    for (const wrong of [undefined, null, 7, "text", {}, new MediaStream()]) {
      for (const name of ["addReply", "setMicrophone", "link", "watchConnection", "ping"]) {
        voice[name](wrong);
      }
      tokenglassVoice.initVoice({ endpoint: false, text: wrong, reply: wrong }).stop();
    }
    voice.speechStart();
    voice.speechEnd();
    await until(voice.isMeasuring);
    voice.stop();
    voice.stop();
    voice.addReply(speaker);

    beep(speaker, 0, 30);
    const samples = new Float32Array(analyser.fftSize);
    await until(() => {
      analyser.getFloatTimeDomainData(samples);
      return samples[0];
    });
    const peak = Math.max(...samples);
    return { peak, state: context.state, track: microphone.getTracks()[0].readyState, faults };
  });
  expect(seen).toEqual({ peak: expect.closeTo(0.3), state: "running", track: "live", faults: [] });
});

test("a worklet that cannot load is named, and no turn is made up", async ({ page, open }) => {
  await open();
  const warning = page.waitForEvent("console", (message) => message.text().includes("worklet"));
  const seen = await page.evaluate(async () => {
    const { speaker } = await openCall();
    const turns = [];
    const onTurn = (turn) => turns.push(turn);
    const options = { endpoint: false, worklet: "/missing.js", reply: speaker, onTurn };
    const voice = tokenglassVoice.initVoice(options);
    voice.speechStart();
    voice.speechEnd();
    const isReady = await voice.ready();
    voice.stop();
    return { isReady, turns, faults };
  });
  expect(seen).toEqual({ isReady: false, turns: [], faults: [] });
  await warning;
});

test("a player that cannot be heard is named, and its turn does not count as unanswered", async ({
  page,
  site,
  open,
}) => {
  site.file("/reply.wav", "audio/wav", wav(0, 400));
  await open();
  const warning = page.waitForEvent("console", (message) => message.text().includes("reply"));
  const seen = await page.evaluate(async () => {
    // As in Safari.
    const player = Object.assign(new Audio(), { captureStream: undefined });
    const turns = [];
    const onTurn = (turn) => turns.push(turn);
    const voice = tokenglassVoice.initVoice({ endpoint: false, reply: player, onTurn });
    const wasReady = await voice.ready();
    voice.speechStart();
    voice.speechEnd();
    await until(voice.isMeasuring);
    player.src = "/reply.wav";
    await player.play();
    await until(() => !voice.isMeasuring());
    const isReady = await voice.ready();
    voice.stop();
    return { wasReady, isReady, turns, faults };
  });
  expect(seen).toEqual({ wasReady: true, isReady: false, turns: [], faults: [] });
  await warning;
});
