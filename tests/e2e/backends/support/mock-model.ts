import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { startSite } from "../../support/site";
import { marks } from "./marks";

export const lastWord = "parcel";
const words = [`${marks.reply} `, "about ", "your ", lastWord];
export const usage = { prompt_tokens: 21, completion_tokens: words.length, total_tokens: 25 };

/** An OpenAI-compatible model that opens with a role-only chunk, and tells nothing of its timing. */
export async function startMockModel() {
  const plan = {
    prefillMs: 0,
    /** Answers to give, one for each request, before the next real reply. */
    refusals: [] as { status: number; retryAfterMs?: number }[],
    onRequest: () => {},
  };

  const site = await startSite();
  site.on("/v1/chat/completions", async (request, response) => {
    const received = `${request.url} ${request.headers.authorization} ${await text(request)}`;
    plan.onRequest();

    const refusal = plan.refusals.shift();
    if (refusal) {
      const wait = refusal.retryAfterMs ? { "retry-after-ms": refusal.retryAfterMs } : {};
      response.writeHead(refusal.status, { "content-type": "application/json", ...wait });
      // Vendors quote keys and prompts in their errors.
      response.end(JSON.stringify({ error: { message: `refused ${received}` } }));
      return;
    }

    const envelope = { id: "1", object: "chat.completion.chunk", created: 1, model: "mock-chat" };
    const send = (chunk: object) =>
      response.write(`data: ${JSON.stringify({ ...envelope, ...chunk })}\n\n`);
    const sendDelta = (delta: object, finish_reason: string | null = null) =>
      send({ choices: [{ index: 0, delta, finish_reason }] });

    response.writeHead(200, { "content-type": "text/event-stream" });
    sendDelta({ role: "assistant", content: "" });
    await sleep(plan.prefillMs);
    for (const content of words) {
      sendDelta({ content });
      await sleep(40);
    }
    sendDelta({}, "stop");
    send({ choices: [], usage });
    response.end("data: [DONE]\n\n");
  });
  return { ...site, plan };
}
