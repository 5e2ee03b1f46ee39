import { expect } from "@playwright/test";
import { expectPhasesToAddUp } from "../support/fixtures";
import { marks } from "./support/marks";
import { usage } from "./support/mock-model";
import { expectPlanted } from "./support/planted";
import { ask, askDirectly, eventually, test } from "./support/rig";

for (const example of ["fastapi", "node"] as const) {
  test(`the ${example} example reports its share by SSE comment`, async ({ rig, page }) => {
    const model = await rig.model();
    const backend = await rig.example(example, "comment", model.url);

    const stream = await askDirectly(backend.url);
    const comments = [
      ...stream.matchAll(/^: server-timing queue;dur=[\d.]+, prefill;dur=[\d.]+$/gm),
    ];
    expect(comments).toHaveLength(1);
    expect(comments[0].index).toBeLessThan(stream.indexOf(marks.reply));

    model.plan.prefillMs = 500;
    await page.goto(backend.url);
    await ask(page);
    await eventually(async () => {
      const turns = await rig.turns();
      expect(turns).toMatchObject([{ outcome: "ok", dimensions: { app: `${example}-example` } }]);
      expectPlanted(turns[0], { "phase.queue": 0, "phase.prefill": 500, "phase.transit": 0 });
      expectPhasesToAddUp(turns[0]);
    });
  });

  test(`the ${example} example reports its share by spans`, async ({ rig, page }) => {
    const model = await rig.model();
    const backend = await rig.example(example, "spans", model.url);
    await page.goto(backend.url);

    model.plan.prefillMs = 500;
    // A little later, when the backend is idle: a collection cannot start inside another.
    model.plan.onRequest = () => setTimeout(() => backend.signal("SIGUSR2"), 200);
    await ask(page);
    model.plan.onRequest = () => {};
    await ask(page);

    const joined = {
      outcome: "ok",
      dimensions: { app: `${example}-example`, witness: "both", model: "mock-chat" },
      metrics: { "tokens.input": usage.prompt_tokens, "tokens.output": usage.completion_tokens },
    };
    await eventually(async () => {
      const turns = await rig.turns();
      expect(turns).toMatchObject([joined, joined]);
      const [cold, warm] = turns;
      expect(cold.dimensions.cold_start).toBe("true");
      expect(cold.metrics["gc.pause"]).toBeGreaterThanOrEqual(1);
      expect(warm.dimensions.cold_start).toBe("false");
      expectPlanted(warm, { "phase.queue": 0, "phase.prefill": 500, "phase.transit": 0 });
      expectPhasesToAddUp(warm);
    });
  });

  test(`the ${example} example's spans say when the reader left`, async ({ rig }) => {
    const model = await rig.model();
    const backend = await rig.example(example, "spans", model.url);
    const reader = new AbortController();
    model.plan.prefillMs = 3000;
    model.plan.onRequest = () => reader.abort();
    await expect(askDirectly(backend.url, reader.signal)).rejects.toThrow();
    await eventually(async () =>
      expect(await rig.turns()).toMatchObject([{ outcome: "cancelled" }]),
    );
  });
}

test("the node example's comment counts the wait for a retry as queue", async ({ rig }) => {
  const model = await rig.model();
  const backend = await rig.example("node", "comment", model.url);
  await askDirectly(backend.url);

  model.plan.refusals.push({ status: 429, retryAfterMs: 500 });
  const timing = /queue;dur=([\d.]+), prefill;dur=([\d.]+)/.exec(await askDirectly(backend.url));
  const metrics = { queue: Number(timing?.[1]), prefill: Number(timing?.[2]) };
  expectPlanted({ metrics }, { queue: 500, prefill: 0 });
});
