/** Seeded dice: Park and Miller's generator. */
export function createDice(seed: number) {
  let state = (seed * 2_654_435_761) % 2_147_483_647 || 1;
  const random = () => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
  const below = (limit: number) => Math.floor(random() * limit);
  return { random, below, pick: <T>(items: T[]) => items[below(items.length)] };
}

function createClock() {
  const timers = new Set<{ at: number; action(): void }>();
  const clock = {
    now: 0,
    after(ms: number, action: () => void) {
      const timer = { at: clock.now + ms, action };
      timers.add(timer);
      return timer;
    },
    cancel: (timer) => timers.delete(timer),
    advance(ms: number) {
      const until = clock.now + ms;
      for (;;) {
        const [next] = [...timers].sort((a, b) => a.at - b.at);
        if (!next || next.at > until) break;
        timers.delete(next);
        clock.now = Math.max(clock.now, next.at);
        next.action();
      }
      clock.now = Math.max(clock.now, until);
    },
  };
  return clock;
}

export type Clock = ReturnType<typeof createClock>;
export const FRAME_MS = 16;

/** Runs `scenario`, which must not await, with a page's timers on a clock that it advances. */
export function simulate<T>(globals: object, scenario: (clock: Clock) => T): T {
  const clock = createClock();
  const standIns = {
    performance: { now: () => clock.now },
    setTimeout: (action, ms) => clock.after(ms, action),
    clearTimeout: clock.cancel,
    requestAnimationFrame: (action) => clock.after(FRAME_MS - (clock.now % FRAME_MS), action),
    cancelAnimationFrame: clock.cancel,
    ...globals,
  };
  const originals = Object.fromEntries(Object.keys(standIns).map((key) => [key, globalThis[key]]));
  Object.assign(globalThis, standIns);
  try {
    return scenario(clock);
  } finally {
    Object.assign(globalThis, originals);
  }
}
