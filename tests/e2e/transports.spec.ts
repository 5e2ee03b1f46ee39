import { setTimeout as sleep } from "node:timers/promises";
import { expect, expectAbout, expectDelayOnlyIn, test } from "./support/fixtures";
import {
  delta,
  ENDING,
  event,
  play,
  tokens,
  untilClosed,
  usualReply,
  WORDS,
} from "./support/replies";

const REPLY = WORDS.join("");

async function expectWholeReply(chat, page, ...how) {
  const turn = await chat.measure(...how);
  await expect(page.locator(".reply")).toHaveText(REPLY);
  expect(turn.outcome).toBe("ok");
  expect(turn.metrics["reply.chars"]).toBe(REPLY.length);
  expectDelayOnlyIn(turn, "phase.wait");
  return turn;
}

for (const reader of [
  "getReader",
  "iteration",
  "pipeThrough",
  "twoPipes",
  "pipeTo",
  "tee",
  "afterClone",
  "rewrapped",
  "ownBuffer",
]) {
  test(`fetch, read by ${reader} @firefox`, async ({ chat, page, site }) => {
    site.on("/ask", play(usualReply(300)));
    await expectWholeReply(chat, page, { reader });
  });
}

test("fetch of plain text @firefox", async ({ chat, page, site }) => {
  site.on(
    "/ask",
    play([300, ...tokens(WORDS, 20, String)], {
      "content-type": "text/plain",
      "x-content-type-options": "nosniff",
    }),
  );
  await expectWholeReply(chat, page, { transport: "plain", body: {} });
});

test("EventSource @firefox", async ({ chat, page, site }) => {
  site.on("/ask", play([...usualReply(300), untilClosed]));
  await expectWholeReply(chat, page, { transport: "eventSource" });
});

test("EventSource with events of the app's own naming @firefox", async ({ chat, page, site }) => {
  const named = tokens(WORDS, 20, (word) => `event: token\n${event(word)}`);
  site.on("/ask", play([300, ...named, "event: bye\ndata:\n\n", untilClosed]));
  await expectWholeReply(chat, page, { transport: "eventSource" });
});

test("a reply that arrives whole behind a spinner, once it is watched @firefox", async ({
  chat,
  page,
  site,
}) => {
  site.on("/ask", async (_, response) => {
    await sleep(300);
    response.setHeader("content-type", "application/json");
    response.end(JSON.stringify({ id: "a1", result: { body: REPLY } }));
  });
  const tag = 'data-match="/ask" data-feature="summary"';
  const { dimensions, metrics } = await expectWholeReply(
    chat,
    page,
    { transport: "whole" },
    { tag },
  );
  expect(dimensions.feature).toBe("summary");
  expect(Object.keys(metrics).filter((name) => /gap|stall|fps|jank/.test(name))).toEqual([]);
});

test("any other transport, with startTurn @firefox", async ({ chat, page }) => {
  await chat.open();
  await page.evaluate(() => {
    app.send = async () => {
      const turn = tokenglass.startTurn({ feature: "socket" });
      turn.request();
      await sleep(300);
      const reply = add("reply", "");
      for (const word of ["Over", " a", " socket"]) {
        turn.answer(word);
        reply.append(word);
        await sleep(40);
      }
      turn.end("ok", { "tokens.output": 3 });
    };
  });
  await chat.send();
  const turn = await chat.turn();
  expectDelayOnlyIn(turn, "phase.wait");
  expect(turn).toMatchObject({
    outcome: "ok",
    dimensions: { feature: "socket" },
    metrics: { "tokens.output": 3 },
  });
});

test("a click on the button sends too @firefox", async ({ chat, page }) => {
  await chat.open({ inputMs: 300 });
  await page.locator("input").fill("Hello");
  await page.locator("button").click();
  expectAbout((await chat.turn()).metrics["phase.input"], 300);
});

test("data, navigations, notifications and unprompted streams are not turns", async ({
  chat,
  page,
  site,
}) => {
  site.file("/data", "application/json", '{"text":"Quick brown"}');
  site.on("/route", play(["Page two", 20, " and more"], { "content-type": "text/x-component" }));
  site.on("/news", play([event({ text: "You have mail" }), untilClosed]));
  await chat.open();
  await page.evaluate(async () => {
    await app.send("nobody pressed a key");
    const bell = add("bell", "Open");
    bell.onclick = async () => {
      add("data", (await (await fetch("/data", { method: "POST" })).json()).text);
      for await (const text of readers.getReader(await fetch("/route"))) add("page", text);
      window.news = new EventSource("/news");
      news.onmessage = ({ data }) => add("news", JSON.parse(data).text);
    };
  });
  await page.locator(".bell").click();
  await expect(page.locator(".news")).toBeVisible();
  await page.evaluate(() => news.close());

  await chat.send();
  expect((await chat.turn()).metrics["reply.chars"]).toBe(REPLY.length);
  await sleep(1000);
  expect(await chat.stored()).toHaveLength(1);
});

test("a painted title does not take the reply's turn", async ({ chat, page, site }) => {
  site.on("/title", play([delta({ content: "A title" }), ENDING]));
  site.on("/ask", play(usualReply(300)));
  await chat.open();
  await page.evaluate(() => {
    addEventListener("submit", async () => {
      const title = await fetch("/title", { method: "POST" });
      for await (const _ of title.body) add("title", "A title");
    });
  });
  await chat.send();
  await expect
    .poll(async () => (await chat.stored())[0]?.metrics["reply.chars"])
    .toBe(REPLY.length);
  expectDelayOnlyIn(await chat.turn(1), "phase.wait");
});

test("a retry is the same turn, and its wait runs from the key press", async ({
  chat,
  page,
  site,
}) => {
  site.on("/busy", (_, response) => response.writeHead(429).end());
  await chat.open();
  await page.evaluate(() => {
    const { send } = app;
    app.send = async (prompt) => {
      await fetch("/busy", { method: "POST", body: '{"stream":true}' });
      await sleep(300);
      await send(prompt);
    };
  });
  await chat.send();
  await expect.poll(async () => (await chat.stored())[0]?.outcome).toBe("ok");
  const { metrics } = await chat.turn(1);
  expect(metrics["phase.other"]).toBeGreaterThan(400);
  expect(metrics["ttft.visible"]).toBeGreaterThan(metrics["phase.other"]);
  expect(metrics).not.toHaveProperty(["phase.input"]);
});

test("a chat in a shadow root", async ({ chat, page, site }) => {
  site.on("/ask", play(usualReply(300)));
  await chat.open();
  await page.evaluate(() => {
    const host = document.body.appendChild(document.createElement("div"));
    host.attachShadow({ mode: "open" }).append(input.form, main);
  });
  await chat.send();
  expectDelayOnlyIn(await chat.turn(), "phase.wait");
});

test("where one request posts the prompt and another reads the reply, the first ends the input phase", async ({
  chat,
  page,
  site,
}) => {
  site.on("/join", (_, response) => setTimeout(() => response.end("{}"), 300));
  site.on("/ask", play(usualReply(0)));
  await chat.open();
  await page.evaluate(() => {
    transports.joining = async (prompt, show) => {
      await fetch("/join", { method: "POST", body: JSON.stringify({ data: [prompt] }) });
      transports.eventSource(prompt, show);
    };
    app.transport = "joining";
  });
  await chat.send();
  expectDelayOnlyIn(await chat.turn(), "phase.wait");
});

test("a stream that has carried a reply is no turn when a mere click opens it", async ({
  chat,
  page,
  site,
}) => {
  await chat.measure({ transport: "eventSource" });
  site.on("/ask", play([event({ status: "saved" })]));
  await page.evaluate(() => {
    add("save", "Save").onclick = () => transports.eventSource("", () => {});
  });
  await page.locator(".save").click();
  await sleep(1000);
  expect(await chat.stored()).toHaveLength(1);
});
