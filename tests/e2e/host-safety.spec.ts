import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "./support/fixtures";
import { delta, ENDING, play, tokens, usualReply, WORDS } from "./support/replies";
import { startSite } from "./support/site";

const CORS = { "access-control-allow-origin": "*", "access-control-allow-headers": "content-type" };

/** Runs `task` in the page just after a real Enter, where the SDK watches requests. */
async function afterEnter(chat, page, task, argument) {
  await page.evaluate(
    `app.send = () => { window.result = (${task})(${JSON.stringify(argument)}) }; 0`,
  );
  await chat.send();
  return page.evaluate(() => result);
}

for (const reader of ["getReader", "pipeThrough"]) {
  test(`cancelling releases the connection: ${reader} @firefox`, async ({ chat, page, site }) => {
    let isClosed = false;
    const endless = async (response) => {
      while (!response.destroyed) await sleep(50, response.write(delta({ content: " on" })));
      isClosed = true;
    };
    site.on("/ask", play([...tokens(WORDS.slice(0, 3)), endless]));
    await chat.open({ reader });
    await chat.send();
    await expect(page.locator(".reply")).toContainText("foxes");
    await page.evaluate("reader.cancel()");
    await expect.poll(() => isClosed).toBe(true);
    expect((await chat.turn()).outcome).toBe("cancelled");
  });
}

/** Writes `count` chunks of 1 kB as fast as they are taken. Chromium reads ahead unless no-store. */
function flood(count, progress = {}) {
  const chunk = delta({ content: "lorem ipsum ".repeat(80) });
  return play(
    [
      async (response) => {
        for (progress.sent = 0; progress.sent < count && !response.destroyed; progress.sent++) {
          if (!response.write(chunk))
            await new Promise((resolve) => response.once("drain", resolve));
        }
      },
      ENDING,
    ],
    { "cache-control": "no-store" },
  );
}

test("200,000 chunks leave memory and the beacon small", async ({ chat, page, site }) => {
  test.slow();
  site.on("/ask", flood(200_000));
  await chat.open();
  const devtools = await page.context().newCDPSession(page);
  const heap = async () => {
    await devtools.send("HeapProfiler.collectGarbage");
    return (await devtools.send("Runtime.getHeapUsage")).usedSize;
  };
  const before = await heap();
  const beacon = page.waitForRequest(/beacons/, { timeout: 0 });
  await afterEnter(chat, page, async () => {
    window.reader = (await request("")).body.getReader();
    for (let bytes = 0; bytes < 190e6; ) bytes += (await reader.read()).value.length;
  });
  // The turn is still open here, so whatever the SDK holds for it is counted.
  expect((await heap()) - before).toBeLessThan(5e6);
  await page.evaluate(async () => {
    while (!(await reader.read()).done);
  });
  expect((await beacon).postDataBuffer().length).toBeLessThan(2000);
  expect((await chat.turn()).metrics["reply.chars"]).toBe(200_000 * 960);
});

test("a stream that the app never reads is not drained", async ({ chat, page, site }) => {
  const progress = {};
  site.on("/ask", flood(200_000, progress));
  await chat.open();
  const isUsed = await afterEnter(chat, page, async () => {
    window.unread = await request("");
    await sleep(1500);
    return unread.bodyUsed || unread.body.locked;
  });
  expect(isUsed).toBe(false);
  // Only the buffers of the sockets and the browser fill.
  expect(progress.sent).toBeLessThan(50_000);
});

test("a response is the same with and without the SDK @firefox", async ({
  chat,
  page,
  site,
  otherSite,
}) => {
  otherSite.on("/ask", play(usualReply(0), CORS));
  site.on("/ask", (_, response) =>
    response.writeHead(302, { location: `${otherSite.url}/ask` }).end(),
  );
  site.on("/wasm", (_, response) => {
    response
      .writeHead(200, { "content-type": "application/wasm" })
      .end(Buffer.from("\0asm\x01\0\0\0"));
  });
  const inspect = async () => {
    const response = await request("");
    const { url, type, redirected, body } = response;
    const seen = {
      url,
      type,
      redirected,
      cloneUrl: response.clone().url,
      keys: Object.keys(response),
    };
    seen.isNative =
      Reflect.get(Response.prototype, "url", response) === url && body instanceof ReadableStream;
    seen.text = await response.text();
    seen.secondRead = await response.text().catch((error) => error.name);
    seen.wasm = `${await WebAssembly.compileStreaming(fetch("/wasm"))}`;
    seen.badUrl = await fetch("http://[").catch((error) => error.name);
    return { ...seen, fetch: [fetch.name, fetch.length], states: EventSource.CLOSED };
  };

  await chat.open({}, { src: "/nothing.js" });
  const without = await afterEnter(chat, page, inspect);
  await chat.open({}, { tag: 'data-match="/"' });
  expect(await afterEnter(chat, page, inspect)).toEqual(without);
  expect(without).toMatchObject({ url: `${otherSite.url}/ask`, type: "cors", redirected: true });
  await chat.turn();
});

test("by default no header is added, so a strict origin still answers", async ({
  chat,
  site,
  otherSite,
}) => {
  otherSite.on("/ask", (request, response) =>
    request.method === "OPTIONS"
      ? response.writeHead(204, CORS).end()
      : play(usualReply(), CORS)(request, response),
  );
  site.on("/ask", (_, response) =>
    response.writeHead(307, { location: `${otherSite.url}/ask` }).end(),
  );
  const init = { headers: { "content-type": "application/json" } };
  for (const [index, url] of [`${otherSite.url}/ask`, "/ask"].entries()) {
    await chat.open({ url, init });
    await chat.send();
    const turn = await chat.turn(index + 1);
    expect(turn.outcome).toBe("ok");
    expect(turn.metrics).toHaveProperty(["ttft.visible"]);
  }
});

test("with the collector down, the page works as before @firefox", async ({ chat, page }) => {
  const gone = await startSite();
  gone.stop();
  await chat.open({}, { tag: `data-endpoint="${gone.url}"` });
  for (const count of [1, 2]) {
    await chat.send();
    await expect(page.locator(".reply").last()).toHaveText(WORDS.join(""));
    await expect.poll(() => page.evaluate(() => tokenglass.dropped)).toBe(count);
  }
  expect(await page.evaluate(() => app.caught)).toBeUndefined();
});

test("a callback that throws and a selector that is wrong stay the SDK's problem", async ({
  chat,
  page,
}) => {
  await chat.open();
  await page.evaluate(() => {
    const onTurn = () => {
      throw new Error("from the app's callback");
    };
    tokenglass.init({ onTurn, watch: [{ reply: "[[" }] });
  });
  await chat.send();
  expect((await chat.turn()).outcome).toBe("ok");
  await expect(page.locator(".reply")).toHaveText(WORDS.join(""));
});

test("a reply written from the app's own ResizeObserver raises no loop error", async ({
  chat,
  page,
}) => {
  await chat.open();
  await page.evaluate(() => {
    main.style = "height: 200px; width: 600px";
    let draw;
    new ResizeObserver(() => draw?.()).observe(main);
    renderers.replace = (element) => (text) => {
      draw = () => element.replaceChildren(text);
      main.style.width = `${600 + text.length}px`;
    };
  });
  await chat.send();
  expect((await chat.turn()).metrics).toHaveProperty(["paint_gap.max"]);
});

test("no timer or frame loop runs between turns", async ({ chat, page }) => {
  await page.addInitScript(() => {
    window.callbacks = 0;
    for (const name of ["setTimeout", "setInterval", "requestAnimationFrame"]) {
      const schedule = window[name];
      window[name] = (callback, ...rest) =>
        schedule(
          (...args) => {
            callbacks++;
            callback(...args);
          },
          ...rest,
        );
    }
  });
  const count = () => page.evaluate(() => callbacks);
  await chat.open();
  await page.mouse.click(300, 300);
  await sleep(300);
  expect(await count()).toBe(0);

  await chat.send();
  await chat.turn();
  await sleep(200);
  const afterTurn = await count();
  await sleep(700);
  expect(afterTurn).toBeGreaterThan(0);
  expect(await count()).toBe(afterTurn);
});

test("it works under a nonce policy with Trusted Types, through a path prefix behind a CDN @firefox", async ({
  chat,
  page,
  site,
  collector,
}) => {
  for (const path of ["/tokenglass.js", "/v1/beacons"]) {
    site.on(`/edge/glass${path}`, async (request, response) => {
      const body = request.method === "POST" ? Buffer.concat(await request.toArray()) : undefined;
      const headers = { "x-forwarded-for": "203.0.113.7", via: "1.1 cdn", origin: site.url };
      const answer = await fetch(collector.url + path, { method: request.method, headers, body });
      response.writeHead(answer.status, { "content-type": answer.headers.get("content-type") });
      response.end(await answer.text());
    });
  }
  await page.addInitScript(() =>
    addEventListener("securitypolicyviolation", (event) => faults.push(event.violatedDirective)),
  );
  const policy =
    "default-src 'self' data:; script-src 'nonce-n'; require-trusted-types-for 'script'; trusted-types 'none'";
  const how = {
    src: "/edge/glass/tokenglass.js?v=1",
    headers: { "content-security-policy": policy },
  };
  expect((await chat.measure({}, how)).metrics).toHaveProperty(["ttft.visible"]);
});

test("a body is unlocked after iterating or piping, as without the SDK", async ({ chat, page }) => {
  await chat.open();
  const locks = await afterEnter(chat, page, async () => {
    const [iterated, piped] = [(await request("")).body, (await request("")).body];
    for await (const _ of iterated) break;
    await piped.pipeTo(new WritableStream());
    return [iterated.locked, piped.locked];
  });
  expect(locks).toEqual([false, false]);
});

test("a body that is not text is never turned into text", async ({ chat, page }) => {
  await chat.open();
  const conversions = await afterEnter(chat, page, async () => {
    let count = 0;
    const body = Object.assign(new Uint8Array(8), { toString: () => `${count++}` });
    await (await fetch("/ask", { method: "POST", body })).text();
    return count;
  });
  expect(conversions).toBe(0);
});
