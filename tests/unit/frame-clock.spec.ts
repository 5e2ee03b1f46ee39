import { mock } from "node:test";
import { expect, test } from "@playwright/test";
import { createFrameClock } from "../../web/sdk/src/measure/frame-clock";
import { measureFrames } from "../../web/sdk/src/measure/frames";
import { watchMainThread } from "../../web/sdk/src/measure/main-thread";

/**
 * Ten simulated seconds of a page that changes every 97 ms. Gives the SDK's figures, those of a
 * loop that takes every frame, and the share of frames for which the SDK woke.
 */
function simulate({
  hertz = (_time) => 60,
  isBlocked = (_time) => false,
  isDrawing = isBlocked,
  frameTimes = [],
}) {
  let [time, refreshAt, beatAt, changeAt, wakes] = [1000, 1000, 1025, 1000, 0];
  let beat;
  let onFrame;
  mock.method(performance, "now", () => time);
  mock.method(globalThis, "setInterval", (callback) => {
    beat = callback;
  });
  const requestAnimationFrame = (callback) => {
    onFrame = callback;
  };
  Object.assign(globalThis, { document: {}, requestAnimationFrame });

  const turn = { frameTimes, paints: [1], domAt: 1, signal: new AbortController().signal };
  turn.freeUntil = watchMainThread(turn, () => {});
  turn.askFrame = createFrameClock(turn, () => wakes++);
  const allFrames = [];
  for (; time < 11_000; time++) {
    if (time >= refreshAt) {
      if (!isBlocked(time) && !isDrawing(time)) {
        allFrames.push(refreshAt);
        const callback = onFrame;
        onFrame = undefined;
        callback?.(refreshAt);
      }
      refreshAt += 1000 / hertz(time);
    }
    if (isBlocked(time)) continue;
    if (time >= beatAt) {
      beatAt = time + 25;
      beat();
    }
    if (time >= changeAt) {
      changeAt = time + 97;
      turn.askFrame(turn.freeUntil(time));
    }
  }
  return {
    ours: measureFrames(turn.frameTimes),
    truth: measureFrames(allFrames),
    woken: wakes / allFrames.length,
  };
}

test.afterEach(() => {
  mock.restoreAll();
  for (const name of ["document", "requestAnimationFrame"]) delete globalThis[name];
});

for (const hertz of [30, 60, 120]) {
  test(`a calm page at ${hertz} Hz is measured without waking for every frame`, () => {
    const { ours, woken } = simulate({ hertz: () => hertz });
    expect(ours).toMatchObject({ "jank.count": 0, "frames.missed": 0 });
    expect(ours["fps.mean"]).toBeCloseTo(hertz, 1);
    expect(ours["fps.stddev"]).toBeLessThan(0.1);
    expect(woken).toBeLessThan(0.4);
  });
}

for (const [from, to] of [
  [120, 60],
  [60, 120],
  [60, 30],
]) {
  test(`a switch from ${from} to ${to} Hz is followed, and is no jank`, () => {
    const { ours, truth } = simulate({ hertz: (time) => (time < 6000 ? from : to) });
    expect(ours["jank.count"]).toBe(0);
    expect(ours["frames.missed"]).toBeLessThanOrEqual(2);
    expect(Math.abs(ours["fps.mean"] - truth["fps.mean"])).toBeLessThan(2);
  });
}

for (const ms of [60, 300]) {
  test(`blocks of ${ms} ms between changes are all counted`, () => {
    const { ours, truth } = simulate({
      isBlocked: (time) => time % 1013 > 1013 - ms && time > 2100,
    });
    expect(truth["jank.count"]).toBe(8);
    expect(ours["jank.count"]).toBe(8);
    expect(Math.abs(ours["frames.missed"] - truth["frames.missed"])).toBeLessThanOrEqual(8);
  });
}

test("blocks that are shorter than a refresh are no jank", () => {
  expect(simulate({ isBlocked: (time) => time % 211 < 15 }).ours["jank.count"]).toBe(0);
});

test("work that is too short to be jank still costs frames at 120 Hz", () => {
  const isBlocked = (time) => time > 2000 && time % 70 < 25;
  const { ours, truth } = simulate({ hertz: () => 120, isBlocked });
  expect(truth["frames.missed"]).toBeGreaterThan(300);
  expect(ours["frames.missed"]).toBeGreaterThan(truth["frames.missed"] * 0.95);
});

test("once its list of frames is nearly full, it takes every frame", () => {
  const frameTimes = Array.from({ length: 99_000 }, (_, index) => (index - 99_000) * 16);
  expect(simulate({ frameTimes }).woken).toBeGreaterThan(0.99);
});

test("slow drawing is seen though the thread is free", () => {
  const { ours, truth } = simulate({ isDrawing: (time) => time > 6000 && time % 100 > 16 });
  expect(Math.abs(ours["jank.count"] - truth["jank.count"])).toBeLessThanOrEqual(2);
  expect(ours["fps.min"]).toBeCloseTo(truth["fps.min"], 0);
});
