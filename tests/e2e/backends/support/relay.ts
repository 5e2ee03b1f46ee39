import { type RequestListener, request as send } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { startSite } from "../../support/site";

/** A proxy that tells nobody of itself, and delays each POST on its way there and back. */
export async function startRelay(upstream: string) {
  const plan = { thereMs: 0, backMs: 0 };
  const forward: RequestListener = async (request, response) => {
    const { method, headers } = request;
    const { thereMs, backMs } = method === "POST" ? plan : { thereMs: 0, backMs: 0 };
    // Timers of one length fire in order, so the reply keeps its order and its rhythm.
    const later = (action: () => void) => setTimeout(action, backMs);

    await sleep(thereMs);
    const forwarded = send(`${upstream}${request.url}`, { method, headers }, (reply) => {
      later(() => response.writeHead(reply.statusCode ?? 502, reply.rawHeaders).flushHeaders());
      reply.on("data", (bytes) => later(() => response.write(bytes)));
      reply.on("end", () => later(() => response.end()));
    });
    request.pipe(forwarded.on("error", () => response.destroy()));
  };
  const site = await startSite();
  for (const path of ["/", "/chat", "/v1/chat/completions"]) site.on(path, forward);
  return { ...site, plan };
}
