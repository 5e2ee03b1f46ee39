import { setTimeout as sleep } from "node:timers/promises";

export const WORDS = "Quick brown foxes jump over lazy dogs while seven wizards mix jam".split(
  /(?= )/,
);

export const event = (data) =>
  `data: ${typeof data === "string" ? data : JSON.stringify(data)}\n\n`;
export const delta = (fields) => event({ choices: [{ index: 0, delta: fields }] });
export const ENDING = `${event({ choices: [{ index: 0, delta: {}, finish_reason: "stop" }] })}${event("[DONE]")}`;

/** The steps of tokens that come `gap` apart. */
export const tokens = (words = WORDS, gap = 20, frame = (content) => delta({ content })) =>
  words.flatMap((word, index) => (index ? [gap, frame(word)] : [frame(word)]));

/** The steps of a whole reply in OpenAI's dialect. */
export const usualReply = (wait = 100) => [delta({ role: "assistant" }), wait, ...tokens(), ENDING];

/** A handler that plays steps: a number waits, text is written, and a function is awaited. */
export const play =
  (steps, headers = {}) =>
  async (request, response) => {
    request.resume();
    response.writeHead(200, { "content-type": "text/event-stream", ...headers });
    response.flushHeaders?.();
    for (const step of steps) {
      if (typeof step === "number") await sleep(step);
      else if (typeof step === "function") await step(response);
      else if (!response.destroyed) response.write(step);
    }
    response.end();
  };

/** A step that lasts until the client goes away. */
export const untilClosed = (response) => new Promise((resolve) => response.on("close", resolve));
