import { json } from "node:stream/consumers";
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { convertToModelMessages, streamText } from "ai";
import { build } from "esbuild";
import { expect, expectAbout, expectPhasesToAddUp, test } from "./support/fixtures";
import { play, usualReply, WORDS } from "./support/replies";

test("a stock useChat page needs only the script tag @firefox", async ({
  chat,
  page,
  site,
  otherSite,
  collector,
}) => {
  otherSite.on("/chat/completions", play(usualReply(400)));
  const model = createOpenAICompatible({ name: "mock", baseURL: otherSite.url })("m-1");
  site.on("/api/chat", async (request, response) => {
    const messages = await convertToModelMessages((await json(request)).messages);
    streamText({ model, messages }).pipeUIMessageStreamToResponse(response);
  });
  const entryPoints = ["tests/e2e/pages/use-chat.jsx"];
  const bundle = await build({
    entryPoints,
    bundle: true,
    minify: true,
    jsx: "automatic",
    write: false,
  });
  site.file("/app.js", "text/javascript", bundle.outputFiles[0].text);
  const tag = `<script src="${collector.url}/tokenglass.js" data-app="${chat.app}"></script>`;
  site.file("/", "text/html", `<!doctype html>${tag}<main></main><script src="/app.js"></script>`);

  await page.goto(site.url);
  // The first message also warms up the backend.
  for (const count of [1, 2]) {
    await chat.send();
    expectPhasesToAddUp(await chat.turn(count));
  }
  const turn = await chat.turn(2);
  expect(turn).toMatchObject({ outcome: "ok", metrics: { "reply.chars": WORDS.join("").length } });
  expectAbout(turn.metrics["phase.wait"], 410);
  expect(turn.metrics.first_feedback).toBeLessThan(turn.metrics["ttft.callback"]);

  await page.goto(`${collector.url}/turns/${turn.id}`);
  await expect(page.locator('[data-phase="phase.wait"]')).toHaveAttribute(
    "data-ms",
    `${turn.metrics["phase.wait"]}`,
  );
});
