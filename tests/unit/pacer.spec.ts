import { expect, test } from "@playwright/test";
import { createPacer } from "../../web/sdk/src/remedies/pacer";
import { createDice, FRAME_MS, simulate } from "./support/simulation";

const MAX_LAG_MS = 300;
const CHARACTERS = ["a", "b", " ", "\r\n", "中", "🙂", "👩‍👩‍👧", "🇸🇬", "e\u0301", "👍🏽"];

/** Plays `script` to a pacer whose every render takes `costMs`, and returns the renders. */
function pace(script, costMs = 0) {
  const document = Object.assign(new EventTarget(), { hidden: false });
  const renders = [];
  simulate({ document }, (clock) => {
    const pacer = createPacer((text, added) => {
      renders.push({ text, added, at: clock.now });
      clock.now += costMs;
    });
    script({ ...pacer, clock, document, shown: () => renders.at(-1)?.text ?? "" });
  });
  return renders;
}

test("paced text joins back to the input, however it is cut and timed", () => {
  for (let seed = 1; seed <= 200; seed++) {
    const dice = createDice(seed);
    const text = Array.from({ length: dice.below(60) }, () => dice.pick(CHARACTERS)).join("");
    const renders = pace(
      ({ push, end, clock, document }) => {
        for (let from = 0, to = 0; from < text.length; from = to) {
          to += dice.below(12);
          push(text.slice(from, to));
          clock.advance(dice.pick([0, 0, 5, 40, 500]));
          document.hidden = dice.random() < 0.1;
        }
        end();
      },
      dice.pick([0, 120]),
    );
    expect(renders.map(({ added }) => added).join(""), `seed ${seed}`).toBe(text);
    expect(renders.at(-1)?.text ?? "").toBe(text);
    expect(renders.filter(({ added }) => /\p{Surrogate}|\u200d$/u.test(added))).toEqual([]);
  }
});

test("whole characters stay whole, one render a frame, and none waits beyond the lag", () => {
  for (let seed = 1; seed <= 100; seed++) {
    const dice = createDice(seed);
    const [ends, arrivals] = [new Set([2]), []];
    let length = 2;
    const character = () => {
      const picked = dice.pick(CHARACTERS);
      length += picked.length;
      ends.add(length);
      return picked;
    };
    const renders = pace(({ push, clock }) => {
      push("Hi");
      for (let piece = 0; piece < 10; piece++) {
        push(Array.from({ length: 1 + dice.below(20) }, character).join(""));
        arrivals.push({ length, at: clock.now });
        clock.advance(dice.pick([0, 20, 400]));
      }
      clock.advance(1000);
    });
    const late = arrivals.filter(
      ({ length, at }) =>
        renders.find(({ text }) => text.length >= length).at > at + MAX_LAG_MS + FRAME_MS,
    );
    expect(late, `seed ${seed}`).toEqual([]);
    expect(renders.filter(({ text }) => !ends.has(text.length))).toEqual([]);
    expect(new Set(renders.map(({ at }) => at)).size).toBe(renders.length);
  }
});

test("the first word shows at once, even after white space, and a burst is spread out", () => {
  const renders = pace(({ push, clock, shown }) => {
    push("\n");
    push("Hi");
    expect(shown()).toBe("\nHi");
    push("x".repeat(300));
    clock.advance(1000);
  });
  expect(renders.at(-1).text).toHaveLength(303);
  expect(Math.max(...renders.map(({ added }) => added.length))).toBeLessThanOrEqual(FRAME_MS + 1);
});

test("slow renders take at most a third of the time", () => {
  const renders = pace(({ push, clock }) => {
    while (clock.now < 4000) {
      push("word ");
      clock.advance(20);
    }
  }, 120);
  const gaps = renders.slice(1).map(({ at }, index) => at - renders[index].at);
  expect(Math.min(...gaps)).toBeGreaterThanOrEqual(360);
  expect(Math.max(...gaps)).toBeLessThanOrEqual(120 + MAX_LAG_MS + 2 * FRAME_MS);
});

test("a hidden tab gets all text without a frame", () => {
  pace(({ push, document, shown }) => {
    push("One");
    push(" two");
    document.hidden = true;
    document.dispatchEvent(new Event("visibilitychange"));
    expect(shown()).toBe("One two");
    push(" three");
    expect(shown()).toBe("One two three");
  });
});
