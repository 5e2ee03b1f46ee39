// A simulated agent for one page: it waits for silence, thinks, and answers with a tone.

import { createServer } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { buildSync } from "esbuild";
import { type WebSocket, WebSocketServer } from "ws";
import { SAMPLE_RATE } from "./format";

const SILENCE_MS = 600;
const THINK_MS = 200;
const PIECE_MS = 100;
const PIECES = 12;
/** How late each piece leaves, in turn. */
const JITTER_MS = [0, 25, 5, 30, 10, 20];
const LOUD = 500;

const TONE = Buffer.from(
  Int16Array.from(
    { length: (SAMPLE_RATE * PIECE_MS) / 1000 },
    (_, index) => 8000 * Math.sin((2 * Math.PI * 400 * index) / SAMPLE_RATE),
  ).buffer,
);

/** With `outageMs`, the connection is lost for that long after each question. */
export function createAgent(outageMs = 0) {
  const pieces = { sent: 0, received: 0 };
  const script = buildSync({
    entryPoints: ["bench/remedies/audio/page.ts"],
    bundle: true,
    write: false,
  });
  const server = createServer(({ url }, response) => {
    if (url === "/received") pieces.received++;
    response.setHeader("content-type", "text/html");
    response.end(
      url === "/received"
        ? ""
        : `<!doctype html><button>Talk</button><script>${script.outputFiles[0]?.text}</script>`,
    );
  });

  let socket: WebSocket | undefined;
  let [stream, isDown, heard, silentSamples] = [
    null as string | null,
    false,
    0,
    Number.POSITIVE_INFINITY,
  ];
  let numbered: (Buffer | string)[] = [];
  let isGreeted = false;

  function send(audio?: Buffer): void {
    const header = Buffer.alloc(stream ? 4 : 0);
    if (stream) header.writeUInt32BE(numbered.length);
    const data = audio ? Buffer.concat([header, audio]) : JSON.stringify({ seq: numbered.length });
    numbered.push(data);
    if (isGreeted) socket?.send(data);
  }

  async function answer(): Promise<void> {
    if (outageMs) {
      [isDown, isGreeted] = [true, false];
      socket?.terminate();
      setTimeout(() => {
        isDown = false;
      }, outageMs);
    }
    const start = performance.now() + THINK_MS;
    for (let index = 0; index < PIECES; index++) {
      await sleep(
        start + index * PIECE_MS + Number(JITTER_MS[index % JITTER_MS.length]) - performance.now(),
      );
      pieces.sent++;
      send(TONE);
    }
    send();
  }

  function hear(pcm: Buffer): void {
    for (let offset = 0; offset < pcm.length; offset += 2) {
      silentSamples = Math.abs(pcm.readInt16LE(offset)) > LOUD ? 0 : silentSamples + 1;
      if (silentSamples === (SAMPLE_RATE * SILENCE_MS) / 1000) answer();
    }
  }

  new WebSocketServer({ server, verifyClient: () => !isDown }).on(
    "connection",
    (next, { url = "" }) => {
      const id = new URLSearchParams(url.split("?")[1]).get("stream");
      if (id !== stream) [stream, heard, numbered] = [id, 0, []];
      [socket, isGreeted] = [next, !stream];
      const acknowledge = () => stream && next.send(JSON.stringify({ ack: heard }));
      acknowledge();
      next.on("message", (data: Buffer, isBinary) => {
        if (isDown) return;
        if (isBinary) {
          heard++;
          acknowledge();
          hear(data.subarray(stream ? 4 : 0));
        } else if (!isGreeted) {
          isGreeted = true;
          for (const missed of numbered.slice(JSON.parse(`${data}`).ack)) next.send(missed);
        }
      });
    },
  );
  return { server, pieces };
}
