import { expect, expectAbout, test } from "./support/fixtures";
import { delta, ENDING, event, play, tokens, WORDS } from "./support/replies";

const MANY = Array.from({ length: 40 }, (_, index) => ` word${index}`);

test("a server's stall is the network's @firefox", async ({ chat, site }) => {
  site.on("/ask", play([50, ...tokens(MANY.slice(0, 20)), 320, ...tokens(MANY.slice(20)), ENDING]));
  const { metrics, timeline } = await chat.measure();
  expectAbout(metrics["stall.network"], 320);
  expect(metrics["stall.main_thread"]).toBe(0);
  expectAbout(metrics["gap.max"], 320);
  expectAbout(metrics["paint_gap.max"], 320);
  expect(timeline.stalls.map(([, , cause]) => cause)).toEqual(["network"]);
});

test("a blocked page's stall is the main thread's @firefox", async ({ chat, site }) => {
  site.on("/ask", play([50, ...tokens(MANY), ENDING]));
  const { metrics } = await chat.measure({ blockAtToken: 10 });
  expectAbout(metrics["stall.main_thread"], 300);
  expect(metrics["stall.network"]).toBe(0);
  expect(metrics["jank.count"]).toBeGreaterThanOrEqual(1);
  expect(metrics["frames.missed"]).toBeGreaterThan(12);
});

test("the longest task is timed, and its script named", async ({ chat, site }) => {
  site.on("/ask", play([50, ...tokens(MANY), ENDING]));
  const { metrics, timeline, slow_script } = await chat.measure({ blockAtToken: 10 });
  expectAbout(metrics["long_task.max"], 300);
  expect(slow_script).toMatchObject({ source: `${site.url}/chat.js`, function: "block" });
  expect(timeline.long_tasks[0][1]).toBe(metrics["long_task.max"]);
  expect(Math.min(...timeline.fps.filter(Boolean))).toBeLessThan(5);
});

for (const reader of ["getReader", "pipeThrough"]) {
  test(`slow work on a chunk is not put down to the SDK: ${reader}`, async ({ chat }) => {
    const { slow_script } = await chat.measure({ reader, parseMs: 300 });
    expectAbout(slow_script.duration, 300);
    expect(slow_script.source).toMatch(/chat\.js$/);
  });
}

test("every chat metric and device dimension is there in Chromium", async ({
  chat,
  site,
  collector,
}) => {
  const usage = {
    prompt_tokens: 9,
    completion_tokens: 40,
    prompt_tokens_details: { cached_tokens: 0 },
    completion_tokens_details: { reasoning_tokens: 0 },
  };
  const steps = [60, ...tokens(MANY), event({ choices: [], usage }), ENDING];
  site.on("/ask", play(steps, { "server-timing": "queue;dur=10, prefill;dur=50" }));
  const { metrics, dimensions } = await chat.measure();

  const all = (await collector.api("catalogue")).metrics
    .filter(({ group }) => !/^(voice|audio)/.test(group))
    .map(({ name }) => name);
  const notOfThisTurn = [
    "waited",
    "phase.wait",
    "phase.other",
    "cache.prefix_repeat",
    "retries",
    "rate_limited",
    "gc.pause",
    "tool.time",
  ];
  expect(all.filter((name) => !(name in metrics))).toEqual(notOfThisTurn);
  const device = ["browser", "os", "device", "gpu", "memory", "network", "protocol", "session"];
  expect(Object.keys(dimensions)).toEqual(expect.arrayContaining(device));
});

test("what Firefox cannot measure is absent @firefox-only", async ({ chat, site }) => {
  site.on("/ask", play([50, ...tokens(MANY), ENDING]));
  const { metrics, dimensions, slow_script } = await chat.measure({ blockAtToken: 10 });
  expect(Object.keys(metrics).filter((name) => name.startsWith("long_task"))).toEqual([]);
  expect(slow_script).toBeUndefined();
  expect(dimensions).not.toHaveProperty("memory");
  expect(dimensions).not.toHaveProperty("network");
  expect(dimensions.browser).toBe("Firefox");
  expect(metrics["fps.mean"]).toBeGreaterThan(0);
});

test("a typewriter paints a burst smoothly, and late", async ({ chat, site }) => {
  site.on(
    "/ask",
    play([
      50,
      delta({ content: WORDS.slice(0, 6).join("") }),
      500,
      delta({ content: WORDS.slice(6).join("") }),
      ENDING,
    ]),
  );
  const { metrics } = await chat.measure({ renderer: "typewriter" });
  expectAbout(metrics["gap.max"], 500);
  expect(metrics["paint_gap.max"]).toBeLessThan(200);
  expect(metrics["render_lag.max"]).toBeGreaterThan(900);
});

test.describe("a reply that is long enough for the SDK to rest", () => {
  const words = Array.from({ length: 70 }, (_, index) => ` word${index}`);

  /** `renderer` runs in the page, and gets the reply's element. */
  async function measure({ chat, page, site }, renderer) {
    site.on("/ask", play([50, ...tokens(words), ENDING]));
    await chat.open();
    await page.evaluate(`renderers.replace = ${renderer}; 0`);
    await chat.send();
    return (await chat.turn()).metrics;
  }

  test("text that is held back, while the rest is drawn again", async ({ chat, page, site }) => {
    const metrics = await measure({ chat, page, site }, (element) => (text) => {
      element.textContent = text.includes("word69") ? text : text.replace(/ word45.*/, "");
    });
    expect(metrics["paint_gap.max"]).toBeGreaterThan(400);
    expect(metrics["render_lag.max"]).toBeGreaterThan(400);
  });

  test("a last word that is held back", async ({ chat, page, site }) => {
    const metrics = await measure({ chat, page, site }, (element) => (text) => {
      const draw = () => element.replaceChildren(text);
      if (text.includes("word69")) setTimeout(draw, 300);
      else draw();
    });
    expect(metrics["render_lag.max"]).toBeGreaterThan(280);
  });

  test("a block in the work on the last word", async ({ chat, page, site }) => {
    const metrics = await measure({ chat, page, site }, (element) => (text) => {
      if (text.includes("word69")) block(300);
      element.textContent = text;
    });
    expect(metrics["render_lag.max"]).toBeGreaterThan(280);
    expect(metrics["paint_gap.max"]).toBeGreaterThan(280);
  });

  test("a page that paints every fourth word", async ({ chat, page, site }) => {
    const metrics = await measure({ chat, page, site }, (element) => (text, more) => {
      if (more.slice(5) % 4 === 1) element.textContent = text;
    });
    expect(metrics["paint_gap.p95"]).toBeGreaterThan(75);
  });

  test("a later paragraph in a shadow root of its own", async ({ chat, page, site }) => {
    const metrics = await measure({ chat, page, site }, (element) => {
      let root;
      return (_, more) => {
        if (/word(0|30)$/.test(more))
          root = element.appendChild(document.createElement("p")).attachShadow({ mode: "open" });
        if (!/word[45]\d/.test(more)) root.append(more);
      };
    });
    expect(metrics["paint_gap.max"]).toBeGreaterThan(380);
  });
});

test("a reply that was held back and released shows no token rate", async ({ chat, site }) => {
  const usage = event({ choices: [], usage: { prompt_tokens: 9, completion_tokens: 40 } });
  site.on("/ask", play([400, MANY.map((content) => delta({ content })).join("") + usage + ENDING]));
  const { metrics } = await chat.measure();
  expect(metrics["tokens.output"]).toBe(40);
  expect(metrics).not.toHaveProperty("time_per_token");
});
