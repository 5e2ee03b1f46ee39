import { gzipSync } from "node:zlib";
import { expect, test } from "./support/fixtures";
import { ENDING, play, tokens, usualReply, WORDS } from "./support/replies";

const TRACE = "4bf92f3577b34da6a3ce929d0e0e4736";
const TRACEPARENT = `00-${TRACE}-00f067aa0ba902b7-01`;

test("the script tag is at most 12 kB gzipped", async ({ collector }) => {
  const script = await (await fetch(`${collector.url}/tokenglass.js`)).arrayBuffer();
  expect(gzipSync(script).length).toBeLessThanOrEqual(12_000);
});

test("a turn is one beacon of about 1 kB, with no prompt or reply in it", async ({
  chat,
  page,
}) => {
  const beacons = [];
  page.on(
    "request",
    (request) => request.url().includes("beacons") && beacons.push(request.postData()),
  );
  await chat.measure();
  await page.waitForTimeout(700);
  expect(beacons).toHaveLength(1);
  expect(beacons[0].length).toBeLessThan(1500);
  expect(beacons[0]).not.toMatch(/something|Quick|wizards/i);
});

test("setContext labels later turns, and onTurn sees what is sent @firefox", async ({
  chat,
  page,
}) => {
  await chat.open({}, { tag: 'data-release="1.4.0"' });
  await page.evaluate(() => {
    tokenglass.init({ onTurn: (turn) => Object.assign(window, { seen: turn }) });
    tokenglass.setContext({ user: "u-1", session: "s-1", region: "sg", tags: { plan: "pro" } });
  });
  await chat.send();
  const turn = await chat.turn();
  expect(turn.dimensions).toMatchObject({
    release: "1.4.0",
    user: "u-1",
    session: "s-1",
    region: "sg",
    "tag.plan": "pro",
  });
  expect(await page.evaluate(() => seen)).toMatchObject({ id: turn.id, marks: turn.marks });
  expect(turn.dropped).toEqual([]);
});

test("feltSlow marks the last turn, or the one in progress", async ({ chat, page, site }) => {
  await chat.open();
  expect(await page.evaluate(() => tokenglass.feltSlow())).toBe(false);
  await chat.send();
  const { metrics } = await chat.turn();
  expect(await page.evaluate(() => tokenglass.feltSlow())).toBe(true);
  await expect.poll(async () => (await chat.turn(1)).dimensions.felt_slow).toBe("true");
  expect((await chat.turn(1)).metrics).toEqual(metrics);

  site.on("/ask", play([() => page.evaluate(() => tokenglass.feltSlow()), ...tokens(), ENDING]));
  await chat.send();
  expect((await chat.turn(2)).dimensions.felt_slow).toBe("true");
});

test("sampling keeps about its share of turns, and records the rate", async ({ chat, page }) => {
  await chat.open({}, { tag: 'data-sample-rate="0.25"' });
  const kept = await page.evaluate(() => {
    let count = 0;
    tokenglass.init({ onTurn: () => count++ });
    for (let n = 0; n < 400; n++) tokenglass.startTurn();
    dispatchEvent(new PageTransitionEvent("pagehide"));
    return count;
  });
  // Six standard deviations either way.
  expect(Math.abs(kept - 100)).toBeLessThan(52);
  expect((await chat.turn(kept)).dimensions.sample_rate).toBe("0.25");
});

test("stop gives the page its own fetch back, and reports nothing more", async ({ chat, page }) => {
  await page.addInitScript(() => Object.assign(window, { original: [fetch, EventSource] }));
  await chat.open();
  await chat.send();
  await page.evaluate(() => tokenglass.stop());
  expect(await page.evaluate(() => original[0] === fetch && original[1] === EventSource)).toBe(
    true,
  );
  await chat.send();
  await expect(page.locator(".reply")).toHaveText([WORDS.join(""), WORDS.join("")]);
  await page.waitForTimeout(700);
  expect(await chat.stored()).toEqual([]);
});

test("debug mode says why a request was not measured", async ({ chat, page, site }) => {
  const lines = [];
  page.on("console", (message) => lines.push(message.text()));
  site.file("/ask", "application/json", '{"result":{"body":"Whole"}}');
  await chat.open({ transport: "whole" }, { tag: "data-debug" });
  await page.evaluate(() => app.send("unprompted"));
  await chat.send();
  await expect
    .poll(() => lines)
    .toEqual([
      `[tokenglass] ${site.url}/ask no key press or click`,
      `[tokenglass] ${site.url}/ask not streamed; see watch`,
    ]);
});

test("the request's own trace is adopted, or else the one that the server returns", async ({
  chat,
  site,
}) => {
  expect(
    (await chat.measure({ init: { headers: { traceparent: TRACEPARENT } } })).dimensions.trace_id,
  ).toBe(TRACE);
  site.on("/ask", play(usualReply(), { "server-timing": `traceparent;desc="${TRACEPARENT}"` }));
  await chat.open();
  await chat.send();
  expect((await chat.turn(2)).dimensions.trace_id).toBe(TRACE);
});

test("with trace on, a header is added and the others are kept", async ({ chat, site }) => {
  let headers;
  site.on("/ask", (request, response) => {
    headers = request.headers;
    play(usualReply())(request, response);
  });
  const { dimensions } = await chat.measure(
    { init: { headers: { "x-own": "kept" } } },
    { tag: "data-trace" },
  );
  expect(headers["x-own"]).toBe("kept");
  expect(headers.traceparent).toMatch(new RegExp(`^00-${dimensions.trace_id}-[0-9a-f]{16}-01$`));
});

for (const [tag, markers] of [
  ["", 0],
  ["data-paint-marker", 1],
]) {
  test(`the page gets a marker only on request, and not for long: ${tag || "default"}`, async ({
    chat,
    page,
  }) => {
    await chat.open({}, { tag });
    await page.evaluate(() => {
      Object.assign(window, { added: 0, shownAt: [] });
      addEventListener("keydown", ({ timeStamp }) =>
        Object.assign(window, { pressedAt: timeStamp }),
      );
      new MutationObserver((records) => {
        for (const { addedNodes } of records) window.added += addedNodes.length;
      }).observe(document.documentElement, { childList: true });
      new PerformanceObserver((list) => {
        for (const { renderTime } of list.getEntries()) shownAt.push(renderTime - pressedAt);
      }).observe({ type: "element" });
    });
    await chat.send();
    const turn = await chat.turn();

    expect(await page.evaluate("added")).toBe(markers);
    expect(await page.evaluate("shownAt")).toEqual(
      Array(markers).fill(expect.closeTo(turn.metrics["ttft.visible"], 0)),
    );
    await expect(page.locator("html > *")).toHaveCount(2);
  });
}
