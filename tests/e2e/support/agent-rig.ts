import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { buffer } from "node:stream/consumers";
import { WebSocket } from "ws";
import { startTokenglass } from "./collector";

const WAV = readFileSync(new URL("../../../web/demo/src/voice/question.wav", import.meta.url));
export const SPEECH = WAV.subarray(44);
export const silence = (ms) => Buffer.alloc(ms * 32);

export function wav(...parts) {
  const file = Buffer.concat([WAV.subarray(0, 44), ...parts]);
  file.writeUInt32LE(file.length - 8, 4);
  file.writeUInt32LE(file.length - 44, 40);
  return file;
}

/** Runs `tokenglass agent` on stand-in services, whose answers a test may replace. */
export async function startAgent(site, collector) {
  const app = randomBytes(8).toString("hex");
  const calls = { asr: [], llm: [], tts: [] };
  const services = {
    asr: (_form) => Response.json({ text: "Hello?", segments: [{ avg_logprob: -0.01 }] }),
    llm: ({ messages }) => {
      const content = `You have asked me this: ${messages.at(-1).content}`;
      const frame = JSON.stringify({ choices: [{ delta: { content }, finish_reason: "stop" }] });
      return new Response(`data: ${frame}\n\ndata: [DONE]\n\n`);
    },
    // The text stands in for its sound, so that a test can read what was played.
    tts: ({ input }) => new Response(Buffer.from(input, "utf16le")),
  };
  const paths = { asr: "audio/transcriptions", llm: "chat/completions", tts: "audio/speech" };
  for (const [name, path] of Object.entries(paths)) {
    site.on(`/v1/${path}`, async (request, response) => {
      const sent = new Response(await buffer(request), { headers: request.headers });
      const body = await (name === "asr" ? sent.formData() : sent.json());
      calls[name].push({ body, headers: request.headers });
      const answer = await services[name](body);
      response.writeHead(answer.status, Object.fromEntries(answer.headers));
      response.end(Buffer.from(await answer.arrayBuffer()));
    });
  }

  const options = Object.keys(paths).flatMap((name) => [
    `--${name}=${site.url}/v1`,
    `--${name}-model=${name}-1`,
  ]);
  const program = await startTokenglass(
    ["agent", ...options, `--collector=${collector.url}`, `--app=${app}`],
    {
      env: { TOKENGLASS_ASR_KEY: "asr-key", TOKENGLASS_LLM_KEY: "llm-key" },
    },
  );
  const turns = async () => (await collector.api(`turns?order=asc&where=app:${app}`)).turns;
  return { ...program, calls, services, turns };
}

/** A page without a browser. The agent counts silence in samples, so none need be waited out. */
export async function connect(agent, switches = {}) {
  const socket = new WebSocket(`${agent.url}/demo/agent?stream=${randomBytes(16).toString("hex")}`);
  const [messages, audio] = [[], []];
  socket.on("message", (data, isBinary) =>
    isBinary ? audio.push(data.subarray(4)) : messages.push(JSON.parse(data)),
  );
  await once(socket, "open");
  socket.send(JSON.stringify({ ack: 0 }));
  socket.send(JSON.stringify({ seq: 0, type: "configure", ...switches }));
  let seq = 1;
  return {
    say(...parts) {
      const pcm = Buffer.concat(parts);
      for (let at = 0; at < pcm.length; at += 3200) {
        const frame = Buffer.concat([Buffer.alloc(4), pcm.subarray(at, at + 3200)]);
        frame.writeUInt32BE(seq++);
        socket.send(frame);
      }
    },
    got: (type) => messages.filter((message) => message.type === type),
    played: () => Buffer.concat(audio).toString("utf16le"),
    close: () => socket.close(1000),
  };
}
