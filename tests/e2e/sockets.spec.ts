import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { WebSocketServer } from "ws";
import { expect, expectDelayOnlyIn, test } from "./support/fixtures";
import { play, tokens, untilClosed, usualReply, WORDS } from "./support/replies";

const REPLY = WORDS.join("");

test("XMLHttpRequest streaming @firefox", async ({ chat, page, site }) => {
  site.on("/ask", play(usualReply(300)));
  const turn = await chat.measure({ transport: "xhr" });
  await expect(page.locator(".reply")).toHaveText(REPLY);
  expect(turn).toMatchObject({ outcome: "ok", metrics: { "reply.chars": REPLY.length } });
  expectDelayOnlyIn(turn, "phase.wait");
});

test("an aborted XMLHttpRequest is cancelled, and one for data is no turn", async ({
  chat,
  page,
  site,
}) => {
  site.on("/data", play(['{"text":"Saved"}'], { "content-type": "application/json" }));
  site.on("/ask", play([...tokens(), untilClosed]));
  await chat.open({ transport: "xhr" });
  await page.evaluate(() => {
    add("save", "Save").onclick = () => {
      const saving = new XMLHttpRequest();
      saving.onload = () => add("saved", JSON.parse(saving.response).text);
      saving.open("POST", "/data");
      saving.send();
    };
  });
  await page.locator(".save").click();
  await expect(page.locator(".saved")).toBeVisible();
  await chat.send();
  await expect(page.locator(".reply")).toHaveText(REPLY);
  await page.evaluate(() => xhr.abort());
  await sleep(700);
  expect((await chat.turn(1)).outcome).toBe("cancelled");
});

let server;
test.afterEach(() => server?.close());

/** Answers each message with the steps: a number waits, and text is sent. */
async function answering(steps) {
  server = new WebSocketServer({ host: "127.0.0.1", port: 0 });
  server.on("connection", (socket) =>
    socket.on("message", async () => {
      for (const step of steps) await (typeof step === "number" ? sleep(step) : socket.send(step));
    }),
  );
  await once(server, "listening");
  return {
    transport: "webSocket",
    url: `ws://127.0.0.1:${server.address().port}`,
    textKey: "token",
  };
}

for (const [name, frame, ending] of [
  ["JSON @firefox", (token) => JSON.stringify({ token }), ['{"type":"done"}']],
  ["Socket.IO", (token) => `42["stream",${JSON.stringify({ token })}]`, ["2", '42["task_end",{}]']],
  ["bare text without an ending", String, []],
]) {
  test(`two replies on one WebSocket: ${name}`, async ({ chat }) => {
    await chat.measure(await answering(["2", 300, ...tokens(WORDS, 20, frame), ...ending]));
    await chat.send();
    const turn = await chat.turn(2);
    expect(turn).toMatchObject({ outcome: "ok", metrics: { "reply.chars": REPLY.length } });
    expect(turn.metrics.total).toBeLessThan(2000);
    expectDelayOnlyIn(turn, "phase.wait");
  });
}

test("a person's answer over a WebSocket is no turn", async ({ chat, page }) => {
  await chat.open(await answering([100, '{"token":"Hello from the help desk"}']));
  await chat.send();
  await expect(page.locator(".reply")).toContainText("help desk");
  await page.evaluate(() => dispatchEvent(new PageTransitionEvent("pagehide")));
  await sleep(500);
  expect(await chat.stored()).toEqual([]);
});
