export interface MicrophoneOptions {
  /** Takes each frame of 16-bit mono samples. */
  onFrame(pcm: Int16Array<ArrayBuffer>): void;
  /** Default: 16000. */
  sampleRate?: number;
  /** Default: 20. */
  frameMs?: number;
  /** Default: with echo cancellation, so that the agent does not hear itself. */
  audio?: MediaTrackConstraints;
  /** A stream to read in place of asking for the microphone. It stays yours to stop. */
  stream?: MediaStream;
}

export interface Microphone {
  stream: MediaStream;
  stop(): void;
}

// Text, so that the app's bundler needs no set-up for it. Each output sample is the mean of the
// input that it covers, which also damps the pitches that the lower rate cannot hold.
const WORKLET = `registerProcessor("pcm-frames", class extends AudioWorkletProcessor {
  constructor({ processorOptions: { step, length } }) {
    super();
    Object.assign(this, { step, missing: step, sum: 0, frame: new Int16Array(length), filled: 0 });
  }
  process([[samples = []]]) {
    for (const sample of samples) {
      let share = 1;
      while (share >= this.missing) {
        share -= this.missing;
        this.emit((this.sum + sample * this.missing) / this.step);
        this.sum = 0;
        this.missing = this.step;
      }
      this.sum += sample * share;
      this.missing -= share;
    }
    return true;
  }
  emit(sample) {
    this.frame[this.filled++] = Math.round(32767 * Math.max(-1, Math.min(1, sample)));
    if (this.filled < this.frame.length) return;
    this.port.postMessage(this.frame);
    this.filled = 0;
  }
})`;

/** Cuts the microphone into PCM frames on the audio thread, where a busy page loses none. */
export async function captureMicrophone(options: MicrophoneOptions): Promise<Microphone> {
  const {
    onFrame,
    sampleRate = 16_000,
    frameMs = 20,
    audio = { echoCancellation: true },
  } = options;
  const length = Math.round((sampleRate * frameMs) / 1000);
  if (!(sampleRate > 0 && length > 0)) {
    throw new RangeError(`a frame of ${frameMs} ms at ${sampleRate} Hz holds no sample`);
  }
  const stream = options.stream ?? (await navigator.mediaDevices.getUserMedia({ audio }));
  // At the device's own rate, because Firefox connects a microphone to no other.
  const context = new AudioContext();
  let isStopped = false;
  const stop = () => {
    if (isStopped) return;
    isStopped = true;
    if (!options.stream) for (const track of stream.getTracks()) track.stop();
    context.close();
  };

  const module = URL.createObjectURL(new Blob([WORKLET], { type: "text/javascript" }));
  try {
    await context.audioWorklet.addModule(module);
    const framer = new AudioWorkletNode(context, "pcm-frames", {
      numberOfOutputs: 0,
      channelCount: 1,
      channelCountMode: "explicit",
      processorOptions: { step: context.sampleRate / sampleRate, length },
    });
    framer.port.onmessage = ({ data }) => isStopped || onFrame(data);
    context.createMediaStreamSource(stream).connect(framer);
    return { stream, stop };
  } catch (error) {
    stop();
    throw error;
  } finally {
    URL.revokeObjectURL(module);
  }
}
