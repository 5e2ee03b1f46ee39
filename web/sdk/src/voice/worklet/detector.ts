// What the worklet tells the page: a kind of event and two times, and never a sample.

export const SPEECH_BEGAN = 0;
export const SPEECH_ENDED = 1;
/** What began as speech has turned out to be a new, steady noise. */
export const ONLY_NOISE = 2;
export const SOUND = 3;
export const UNDERRUN = 4;

/** Times are milliseconds. Only a sound and an underrun have a length. */
export type Emit = (kind: number, from: number, to?: number) => void;

/** Makes a function that takes each sample in turn, with its time. */
export type Detector = (rate: number, emit: Emit) => (sample: number, time: number) => void;
