import { expect, type Page } from "@playwright/test";
import { expectPhasesToAddUp } from "../support/fixtures";
import { expectPlanted } from "./support/planted";
import { ask, askDirectly, eventually, type Rig, test } from "./support/rig";

const FIVE_MINUTES = 5 * 60_000;

/** Playwright's own clock would also replace `performance.now`, which the SDK measures with. */
async function setClockWrong(page: Page, errorMs: number) {
  await page.addInitScript((error) => {
    const RealDate = Date;
    const now = () => RealDate.now() + error;
    globalThis.Date = new Proxy(RealDate, {
      construct: (_, args) => Reflect.construct(RealDate, args.length > 0 ? args : [now()]),
      get: (_, name) => (name === "now" ? now : Reflect.get(RealDate, name)),
    });
    Object.defineProperty(performance, "timeOrigin", { value: performance.timeOrigin + error });
  }, errorMs);
}

/** Asks through a network that takes 1500 ms, and expects a queue of 500 and a prefill of 1000. */
async function expectEachDelayInItsPhase(
  rig: Rig,
  page: Page,
  backend: string,
  clockError: number,
) {
  const network = await rig.relay(backend);
  Object.assign(network.plan, { thereMs: 500, backMs: 1000 });
  await setClockWrong(page, clockError);
  await page.goto(network.url);
  const pageError = (await page.evaluate(() => Date.now())) - Date.now();
  expect(Math.abs(pageError - clockError)).toBeLessThan(5000);

  const askedAt = Date.now();
  await ask(page);
  await eventually(async () => {
    const turns = await rig.turns("witness:both");
    expect(turns).toMatchObject([{ outcome: "ok", dimensions: { model: "mock-chat" } }]);
    const [turn] = turns;
    expectPlanted(turn, { "phase.queue": 500, "phase.prefill": 1000, "phase.transit": 1500 });
    expect(turn.metrics["phase.wait"]).toBeUndefined();
    expectPhasesToAddUp(turn);
    expect(Math.abs(turn.started_at - askedAt)).toBeLessThan(5000);
  });
}

for (const [example, clockError] of [
  ["fastapi", FIVE_MINUTES],
  ["node", -FIVE_MINUTES],
] as const) {
  test(`delays land in their phases through the ${example} example and the tap`, async ({
    rig,
    page,
  }) => {
    const model = await rig.model();
    const tap = await rig.tap(model.url, "model");
    // The backend takes this wait for the model's. Only the tap's span shows that it is not.
    const gateway = await rig.relay(tap.url);
    const backend = await rig.example(example, "spans", gateway.url);
    await askDirectly(backend.url);

    gateway.plan.thereMs = 500;
    model.plan.prefillMs = 1000;
    await expectEachDelayInItsPhase(rig, page, backend.url, clockError);
  });
}

test("the wait for a client library's retry lands in the queue", async ({ rig, page }) => {
  const model = await rig.model();
  const tap = await rig.tap(model.url, "model");
  const backend = await rig.example("fastapi", "spans", tap.url);
  await askDirectly(backend.url);

  model.plan.refusals.push({ status: 429, retryAfterMs: 500 });
  model.plan.prefillMs = 1000;
  await expectEachDelayInItsPhase(rig, page, backend.url, FIVE_MINUTES);
  expect(await rig.turns("witness:both")).toMatchObject([{ metrics: { retries: 1 } }]);
});

test("a tap before the backend shows the time before the backend's span as queue", async ({
  rig,
  page,
}) => {
  const model = await rig.model();
  const backend = await rig.example("node", "spans", model.url);
  const balancer = await rig.relay(backend.url);
  const tap = await rig.tap(balancer.url, "backend");
  await askDirectly(backend.url);

  balancer.plan.thereMs = 500;
  model.plan.prefillMs = 1000;
  await expectEachDelayInItsPhase(rig, page, tap.url, FIVE_MINUTES);
});
