// Seeded stand-ins for speech and noise. A sound is a function from a time in ms to a sample.

export function seeded(seed) {
  let state = seed * 7919;
  return () => {
    state = (state * 48_271) % 2_147_483_647;
    return (state / 2_147_483_647) * 2 - 1;
  };
}

export const during = (from, to, sound) => (time) => (time >= from && time < to ? sound(time) : 0);

export const mix =
  (...sounds) =>
  (time) =>
    sounds.reduce((sum, sound) => sum + sound(time), 0);

const sine = (hertz, time) => Math.sin((2 * Math.PI * hertz * time) / 1000);

export const tone = (level, hertz) => (time) => level * sine(hertz, time);

/** A vowel that swells four times a second, and fades in and out over 10 ms. */
export const speech = (from, to, level = 0.1) =>
  during(from, to, (time) => {
    const fade = Math.min(1, (time - from) / 10, (to - time) / 10) ** 2;
    const vowel = sine(260, time) + sine(520, time) / 2 + sine(780, time) / 3;
    return level * fade * (0.6 + 0.4 * sine(4, time - from)) * vowel;
  });

export function hiss(level, seed = 1) {
  const random = seeded(seed);
  return () => level * random();
}

export function rumble(level, seed = 1) {
  const random = seeded(seed);
  let last = 0;
  return () => {
    last = 0.98 * last + 0.2 * random();
    return level * last;
  };
}

/** Plays `sound` to a detector, and returns its events as `[kind, from, to]`. */
export function detect(detector, sound, ms, rate = 16_000) {
  const events = [];
  const take = detector(rate, (...event) => events.push(event));
  for (let at = 0; at < (ms * rate) / 1000; at++)
    take(sound((at * 1000) / rate), (at * 1000) / rate);
  return events;
}
