import { expect, test } from "@playwright/test";
import { measureFrames } from "../../web/sdk/src/measure/frames";

const steady = (hertz, count = 200) => Array(count).fill(1000 / hertz);

function measure(...runs) {
  let time = 1000;
  return measureFrames(
    [0, ...runs.flat()].map((length) => {
      time += length;
      return time;
    }),
  );
}

for (const hertz of [30, 60, 120]) {
  test(`a steady ${hertz} Hz has no jank`, () => {
    const measures = measure(steady(hertz));
    expect(measures).toMatchObject({ "jank.count": 0, "jank.ratio": 0, "frames.missed": 0 });
    expect(measures["fps.mean"]).toBeCloseTo(hertz);
    expect(measures["fps.min"]).toBeCloseTo(hertz);
    expect(measures["fps.stddev"]).toBeCloseTo(0);
  });
}

test("a switch from 120 to 60 Hz is no jank", () => {
  expect(measure(steady(120), steady(60))).toMatchObject({ "jank.count": 0, "frames.missed": 0 });
});

test("a 25 ms frame at 120 Hz is two missed frames", () => {
  expect(measure(steady(120), 25, steady(120))["frames.missed"]).toBe(2);
});

test("steady slow frames are jank, not a slow display", () => {
  expect(measure(steady(10, 20))).toMatchObject({ "jank.ratio": 1, "frames.missed": 100 });
});

test("the worst window shows a freeze that the mean hides", () => {
  const measures = measure(steady(60, 1200), 1000, steady(60, 1200));
  expect(measures["fps.mean"]).toBeGreaterThan(58);
  expect(measures["fps.min"]).toBeGreaterThan(30);
  expect(measures["fps.min"]).toBeLessThan(31);
});
