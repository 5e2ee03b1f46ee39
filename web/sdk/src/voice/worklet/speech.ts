import { type Detector, ONLY_NOISE, SPEECH_BEGAN, SPEECH_ENDED } from "./detector";

const FRAME_MS = 10;
/** Key clicks and knocks are shorter than this. */
const ONSET_FRAMES = 6;
/** The closure of a stop consonant is shorter than this. */
const HANGOVER_MS = 205;
/** Speech dips to the noise floor at least once in this time. */
const FLOOR_FRAMES = 150;
/** Digital silence that lasts longer is no dropout, but a muted or a made-up microphone. */
const DROPOUT_MS = 100;
/** Ratios of power to the floor: 8 dB, and 3 dB in the high band, whose width makes it steadier. */
const LOW_ABOVE_FLOOR = 6;
const HIGH_ABOVE_FLOOR = 2;
/** A vowel counts within 31 dB of the speaker's peak. Consonants are weaker, and get 11 dB more. */
const BELOW_PEAK = 0.0008;
const HIGH_WEIGHT = 12;
/** A sound hides what follows it 10 dB lower, such as its echo. That fades by 4 dB a frame. */
const MASKING = 0.1;
const MASK_DECAY = 0.4;
/** -60 dBFS. */
const QUIETEST = 1e-6;
/** The peak fades by 0.9 dB a second. */
const PEAK_DECAY = 0.998;

/** The power of vowels and of fricatives, their recent means, and the time at the frame's end. */
type Frame = [low: number, high: number, meanLow: number, meanHigh: number, time: number];

/**
 * Finds where speech begins and ends. Each of two bands has a noise floor of its own, because a
 * final "s" is weaker than most rooms' rumble, but far above their hiss.
 */
export const detectSpeech: Detector = (rate, emit) => {
  const frameLength = rate / (1000 / FRAME_MS);
  const frames: Frame[] = [];
  // One-pole low-pass filters. Their differences are the bands.
  const [rumbleGain, vowelGain, hissGain] = [200, 1000, 1500].map(
    (hertz) => 1 - Math.exp((-6.28 * hertz) / rate),
  ) as [number, number, number];
  let rumble = 0;
  let vowel = 0;
  let belowHiss = 0;
  let leak = 0;
  let count = 0;
  let low = 0;
  let high = 0;
  let meanLow = 0;
  let meanHigh = 0;
  let peak = 0;
  let signalAt = 0;
  let beganAt = 0;

  const endFrame = (time: number): void => {
    // A dropout says nothing of the room.
    if (time - signalAt < 1 || time - signalAt > DROPOUT_MS) {
      meanLow += (low - meanLow) / 3;
      meanHigh += (high - meanHigh) / 3;
    }
    peak = Math.max(peak * PEAK_DECAY, meanLow + meanHigh);
    if (frames.push([low, high, meanLow, meanHigh, time]) > FLOOR_FRAMES) frames.shift();
    const floor = (band: 2 | 3) => Math.min(...frames.map((frame) => frame[band]));
    const lowThreshold = LOW_ABOVE_FLOOR * floor(2);
    const highThreshold = HIGH_ABOVE_FLOOR * floor(3);

    // All frames are judged again by the present floor, which knows of noise that has set in since.
    let voicedRun = 0;
    let voicedAt = 0;
    let mask = 0;
    for (const [low, high, , , time] of frames) {
      const strength =
        Math.max(0, low - lowThreshold) + Math.max(0, high - highThreshold) * HIGH_WEIGHT;
      voicedRun = strength > mask + Math.max(peak * BELOW_PEAK, QUIETEST) ? voicedRun + 1 : 0;
      mask = Math.max(mask * MASK_DECAY, strength * MASKING);
      if (voicedRun > 1) voicedAt = time;
    }
    if (!beganAt && voicedRun >= ONSET_FRAMES) {
      beganAt = time - ONSET_FRAMES * FRAME_MS;
      emit(SPEECH_BEGAN, beganAt);
    }
    if (beganAt && time - voicedAt > HANGOVER_MS) {
      if (voicedAt > beganAt) emit(SPEECH_ENDED, voicedAt - FRAME_MS / 2);
      else emit(ONLY_NOISE, time);
      beganAt = 0;
    }
  };

  return (sample, time) => {
    if (sample) signalAt = time;
    rumble += (sample - rumble) * rumbleGain;
    vowel += (sample - rumble - vowel) * vowelGain;
    belowHiss += (sample - belowHiss) * hissGain;
    leak += (sample - belowHiss - leak) * hissGain;
    low += vowel ** 2 / frameLength;
    high += ((sample - belowHiss - leak) / (1 - hissGain) ** 2) ** 2 / frameLength;
    if (++count < frameLength) return;
    endFrame(time);
    count = low = high = 0;
  };
};
