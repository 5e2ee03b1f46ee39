import { once } from "node:events";
import { createServer, type Server } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";

export const TOKENS_PER_SECOND = 50;
export const SECONDS = 15;

const WORDS = "the quick brown fox jumps over a lazy dog while seven wizards mix jam".split(" ");

const PAGE = `<!doctype html><script src="/subject.js"></script><input><p></p><script>
  onkeydown = async () => {
    const response = await fetch("/ask", { method: "POST", body: "{}" });
    for await (const text of response.body.pipeThrough(new TextDecoderStream())) {
      for (const [, json] of text.matchAll(/^data: ({.*)/gm)) {
        document.querySelector("p").textContent += JSON.parse(json).choices[0].delta.content;
      }
    }
    document.title = "done";
  };
</script>`;

/** A chunk as large as a vendor's. */
function chunk(index: number): string {
  const content = ` ${WORDS[(index * index) % WORDS.length]}${index % 7 ? "" : index}`;
  const choices = [{ index: 0, delta: { content }, logprobs: null, finish_reason: null }];
  const about = { id: "chatcmpl-0123456789abcdef", object: "chat.completion.chunk", created: 1 };
  const frame = { ...about, model: "m-1", system_fingerprint: "fp_0123", choices, usage: null };
  return `data: ${JSON.stringify(frame)}\n\n`;
}

/** A chat page that loads `script`. Beacons go to `onBeacon`. */
export async function startSite(script: string, onBeacon: () => void): Promise<Server> {
  const server = createServer({ noDelay: true }, async ({ url }, response) => {
    if (url === "/ask") {
      response.writeHead(200, { "content-type": "text/event-stream" });
      const start = performance.now();
      for (let index = 0; index < TOKENS_PER_SECOND * SECONDS; index++) {
        await sleep(start + (index * 1000) / TOKENS_PER_SECOND - performance.now());
        response.write(chunk(index));
      }
      response.end("data: [DONE]\n\n");
    } else if (url === "/v1/beacons") {
      onBeacon();
      response.writeHead(202).end();
    } else {
      const [type, body] = url === "/" ? ["html", PAGE] : ["javascript", script];
      response.writeHead(200, { "content-type": `text/${type}; charset=utf-8` }).end(body);
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return server;
}
