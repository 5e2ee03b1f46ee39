import { expect, expectAbout, test } from "./support/fixtures";
import { ENDING, event, play, tokens, untilClosed } from "./support/replies";

for (const [name, outcome, steps] of [
  ["an error inside the stream", "error", [event({ error: { message: "x" } }), event("[DONE]")]],
  ["a clean close without an ending", "truncated", []],
  ["a reset", "truncated", [50, (response) => response.socket.resetAndDestroy()]],
]) {
  test(`${name} is ${outcome}, and keeps its first token @firefox`, async ({ chat, site }) => {
    site.on("/ask", play([100, ...tokens(), ...steps]));
    const turn = await chat.measure();
    expect(turn.outcome).toBe(outcome);
    expectAbout(turn.metrics["ttft.visible"], 120);
    expect(turn.metrics).not.toHaveProperty("total");
  });
}

test("a refusal is an error with its status @firefox", async ({ chat, site }) => {
  site.on("/ask", (_, response) => response.writeHead(429).end());
  expect(await chat.measure()).toMatchObject({ outcome: "error", dimensions: { status: "429" } });
});

test("aborts are cancelled, cancelled and ok, and the app gets its own reason @firefox", async ({
  chat,
  page,
  site,
}) => {
  const abortWhen = async (steps, isReady, count) => {
    site.on("/ask", steps ? play(steps) : () => {});
    await page.evaluate(() => {
      window.aborter = new AbortController();
      Object.assign(app, { init: { signal: aborter.signal }, caught: undefined });
      main.replaceChildren();
    });
    await chat.send();
    await isReady();
    await page.evaluate(() => aborter.abort("changed my mind"));
    const { outcome, metrics } = await chat.turn(count);
    return { outcome, metrics, caught: await page.evaluate(() => app.caught) };
  };
  const isAllShown = () => expect(page.locator(".reply")).toContainText("jam");
  await chat.open();

  const beforeHeaders = await abortWhen(undefined, () => page.waitForTimeout(300), 1);
  expect(beforeHeaders).toMatchObject({ outcome: "cancelled", caught: "changed my mind" });
  expect(beforeHeaders.metrics.waited).toBeGreaterThan(300);
  const midStream = await abortWhen([...tokens(), untilClosed], isAllShown, 2);
  expect(midStream).toMatchObject({ outcome: "cancelled", caught: "changed my mind" });
  expect((await abortWhen([...tokens(), ENDING], isAllShown, 3)).outcome).toBe("ok");
});

for (const [name, leave] of Object.entries({
  "closing the page": (page) => page.close({ runBeforeUnload: true }),
  "navigating away @firefox": (page, site) => page.goto(`${site.url}/elsewhere`),
})) {
  test(`the turn survives ${name}`, async ({ chat, page, site }) => {
    site.file("/elsewhere", "text/html", "Elsewhere");
    site.on("/ask", play([100, ...tokens(), untilClosed]));
    await chat.open();
    await chat.send();
    await expect(page.locator(".reply")).toContainText("jam");
    await leave(page, site);
    const turn = await chat.turn();
    expect(turn.outcome).toBe("cancelled");
    expectAbout(turn.metrics["ttft.visible"], 120);
  });
}
