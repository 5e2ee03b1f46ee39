// The AudioWorklet. It runs on the audio thread, so a busy page cannot delay what it notes.

import { detectSound } from "./sound";
import { detectSpeech } from "./speech";

declare const sampleRate: number;
declare const currentTime: number;
declare const AudioWorkletProcessor: new () => { port: MessagePort };
declare function registerProcessor(name: string, processor: unknown): void;

const QUANTUM = 128;

class Ear extends AudioWorkletProcessor {
  declare process: (inputs: Float32Array[][]) => boolean;

  constructor({ processorOptions: [isMicrophone] }: { processorOptions: [boolean] }) {
    super();
    const detect = isMicrophone ? detectSpeech : detectSound;
    const take = detect(sampleRate, (...event) => this.port.postMessage([lead, ...event]));
    let lead = Infinity;
    let isWanted = true;
    this.port.onmessage = ({ data }) => {
      isWanted = data;
      lead = Infinity;
    };
    this.process = (inputs) => {
      const start = currentTime * 1000;
      lead = Math.min(lead, Date.now() - start);
      const step = 1000 / sampleRate;
      // An input that nothing feeds has no channels.
      const [left, right = left] = inputs[0] ?? [];
      for (let at = 0; at < QUANTUM; at++) {
        take(((left?.[at] ?? 0) + (right?.[at] ?? 0)) / 2, start + at * step);
      }
      return isWanted;
    };
  }
}

try {
  registerProcessor("tokenglass", Ear);
} catch {
  // Another copy of the SDK has loaded it into this context already.
}
