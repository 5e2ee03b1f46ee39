import { expect, expectAbout, test } from "./support/fixtures";
import { play, usualReply } from "./support/replies";

/** Headless browsers keep every tab visible, so this plays what a hidden one does. */
function simulateTabs() {
  let isHidden = false;
  const heldFrames = [];
  const requestFrame = requestAnimationFrame;
  Object.defineProperty(document, "hidden", { get: () => isHidden });
  window.requestAnimationFrame = (callback) =>
    isHidden ? heldFrames.push(callback) : requestFrame(callback);
  window.setHidden = (value) => {
    isHidden = value;
    document.dispatchEvent(new Event("visibilitychange"));
    heldFrames.splice(0).forEach(requestAnimationFrame);
  };
}

test("a hidden tab keeps the network's figures, and has none for paint", async ({
  chat,
  page,
  site,
}) => {
  site.on("/ask", play(usualReply(500)));
  await page.addInitScript(simulateTabs);
  await chat.open();
  await page.evaluate(() =>
    addEventListener("submit", () => setTimeout(setHidden, 100, true), { once: true }),
  );
  await chat.send();
  const { metrics, dimensions } = await chat.turn();
  expectAbout(metrics["ttft.request"], 500);
  expect(dimensions.hidden).toBe("true");
  expect(
    Object.keys(metrics).filter((name) => /visible|paint|stall|fps|jank|frames|render/.test(name)),
  ).toEqual([]);

  await page.evaluate(() => setHidden(false));
  await chat.send();
  const next = await chat.turn(2);
  expectAbout(next.metrics["ttft.visible"], 520);
  expect(next.dimensions.hidden).toBe("false");
});

test("going back to a cached page repeats no turn, and measuring goes on", async ({
  chat,
  page,
  site,
  collector,
}) => {
  site.file(
    "/away",
    "text/html",
    "<script>onload = () => setTimeout(() => history.back(), 200)</script>",
  );
  const beacon = page.waitForRequest(/beacons/);
  await chat.measure();
  const firstBody = (await beacon).postData();

  // Playwright loses track of a restored page, so the second turn is driven over the protocol.
  let isRestored = false;
  site.on("/restored", (_, response) => {
    isRestored = true;
    response.end();
  });
  const devtools = await page.context().newCDPSession(page);
  await page.evaluate(() => {
    addEventListener("pageshow", ({ persisted }) => {
      input.focus();
      if (persisted) fetch("/restored");
    });
    setTimeout(() => location.assign("/away"));
  });
  await expect.poll(() => isRestored).toBe(true);
  await devtools.send("Input.insertText", { text: "Again" });
  await devtools.send("Input.dispatchKeyEvent", {
    type: "keyDown",
    key: "Enter",
    text: "\r",
    windowsVirtualKeyCode: 13,
  });
  expect((await chat.turn(2)).metrics).toHaveProperty(["ttft.visible"]);

  expect(
    (await fetch(`${collector.url}/v1/beacons`, { method: "POST", body: firstBody })).status,
  ).toBe(202);
  expect(new Set((await chat.stored()).map(({ id }) => id)).size).toBe(2);
  await page.close();
});

test("after a sleep a turn is dated now, and one that a sleep cut through has no timings @firefox", async ({
  chat,
  page,
  site,
  collector,
}) => {
  site.on("/ask", play(usualReply(300)));
  await chat.open();
  await page.evaluate(() => {
    window.sleepEightHours = () => {
      const { now } = Date;
      Date.now = () => now() + 8 * 3_600_000;
    };
    sleepEightHours();
  });
  await chat.send();
  const after = await chat.turn();
  expectAbout(after.metrics["ttft.visible"], 320);
  expect(Math.abs(after.started_at - Date.now())).toBeLessThan(30_000);

  await page.evaluate(() => addEventListener("submit", () => setTimeout(sleepEightHours, 100)));
  await chat.send();
  expect((await chat.turn(2)).dimensions.clock_jump).toBe("true");
  const { groups } = await collector.api(
    `summary?metric=ttft.visible&from=-1h&where=app:${chat.app}`,
  );
  expect(groups[0]).toMatchObject({ count: 1, turns: 2 });
});

test("a pile of large beacons as the page is left loses none without a trace", async ({
  chat,
  page,
}) => {
  const sizes = [];
  page.on(
    "request",
    (request) => request.url().includes("beacons") && sizes.push(request.postDataBuffer().length),
  );
  await chat.open();
  await page.evaluate(() => {
    navigator.sendBeacon = () => false;
    const tags = Object.fromEntries(
      Array.from({ length: 8 }, (_, n) => [`t${n}`, "界🙂".repeat(200)]),
    );
    tokenglass.setContext({ tags });
    for (let n = 0; n < 40; n++) tokenglass.startTurn();
    dispatchEvent(new PageTransitionEvent("pagehide"));
  });
  const { dimensions } = await chat.turn(40);
  expect(dimensions["tag.t0"]).toBe("界🙂".repeat(64));
  expect(sizes.reduce((a, b) => a + b)).toBeGreaterThan(100 * 1024);
  expect(Math.max(...sizes)).toBeLessThanOrEqual(4000);
  expect(await page.evaluate(() => tokenglass.dropped)).toBe(0);
});

test("a beacon gets through when the app has used up the keepalive allowance", async ({
  chat,
  page,
  site,
}) => {
  site.on("/never", () => {});
  await chat.open();
  await page.evaluate(() => navigator.sendBeacon("/never", "x".repeat(65_500)));
  await chat.send();
  expect((await chat.turn()).outcome).toBe("ok");
});

test("the Enter that picks a candidate, and Shift+Enter, start nothing", async ({
  chat,
  page,
  site,
}) => {
  site.on("/ask", play(usualReply(300)));
  await chat.open();
  const devtools = await page.context().newCDPSession(page);
  await page.locator("input").focus();
  await devtools.send("Input.imeSetComposition", {
    text: "ni",
    selectionStart: 2,
    selectionEnd: 2,
  });
  await devtools.send("Input.insertText", { text: "你" });
  await devtools.send("Input.dispatchKeyEvent", {
    type: "rawKeyDown",
    key: "Enter",
    windowsVirtualKeyCode: 229,
  });
  await page.evaluate(() =>
    input.addEventListener("keydown", (event) => event.shiftKey && event.preventDefault()),
  );
  await page.keyboard.press("Shift+Enter");
  // A stream that follows only these has no key press to be timed from.
  await page.evaluate(() => app.send("unprompted"));
  await page.waitForTimeout(300);

  await page.keyboard.press("Enter");
  await page.waitForTimeout(1200);
  expectAbout((await chat.turn(1)).metrics["ttft.visible"], 320);
});
