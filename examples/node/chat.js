// The chat backend's ordinary parts: settings, the page and the route.

/** @import { IncomingMessage, ServerResponse } from "node:http" */
/** @import { AddressInfo } from "node:net" */

import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { pipeUIMessageStreamToResponse, streamText, toUIMessageStream } from "ai";
import { z } from "zod";

export const appName = "node-example";
export const collector = process.env.TOKENGLASS_COLLECTOR ?? "http://127.0.0.1:4318";

const Question = z.object({ prompt: z.string() });
const page = readFileSync(new URL("../chat.html", import.meta.url), "utf8")
  .replace("COLLECTOR", collector)
  .replace("APP_NAME", appName);

/** @param {typeof globalThis.fetch} [fetch] */
export function createModel(fetch) {
  const vendor = createOpenAICompatible({
    name: "example",
    baseURL: process.env.MODEL_BASE_URL ?? `${collector}/demo/model/v1`,
    apiKey: process.env.MODEL_API_KEY ?? "none",
    includeUsage: true,
    fetch,
  });
  return vendor(process.env.MODEL ?? "simulated-chat");
}

/**
 * @param {IncomingMessage} request
 * @param {ServerResponse} response
 * @param {Omit<Parameters<typeof streamText>[0], "prompt" | "messages">} options
 */
export async function streamReply(request, response, options) {
  const { prompt } = Question.parse(await json(request));
  const reader = new AbortController();
  response.once("close", () => response.writableFinished || reader.abort());
  const { stream } = streamText({ ...options, prompt, abortSignal: reader.signal });
  await pipeUIMessageStreamToResponse({ response, stream: toUIMessageStream({ stream }) });
}

/** @param {(request: IncomingMessage, response: ServerResponse) => Promise<void>} chat */
export function serve(chat) {
  const server = createServer((request, response) => {
    const route = `${request.method} ${request.url}`;
    if (route === "GET /") {
      response.writeHead(200, { "content-type": "text/html" }).end(page);
    } else if (route === "POST /chat") {
      chat(request, response).catch(() =>
        response.headersSent ? response.destroy() : response.writeHead(400).end(),
      );
    } else {
      response.writeHead(404).end();
    }
  });
  server.listen(Number(process.env.PORT ?? 3000), "127.0.0.1", () => {
    console.log(`Chat at http://127.0.0.1:${/** @type {AddressInfo} */ (server.address()).port}`);
  });
}
