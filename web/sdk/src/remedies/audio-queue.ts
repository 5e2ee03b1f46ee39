import { createPcmReader, createResampler, type Pcm } from "./pcm.js";

export interface AudioQueueOptions {
  /** Of the audio that is pushed. */
  sampleRate: number;
  /** How long a reply's first piece waits, as a cushion against jitter. Default: 40. */
  leadMs?: number;
  /** Default: the context's speakers. */
  destination?: AudioNode;
  /** Audio came too late, and left this much silence inside a reply. */
  onUnderrun?(gapMs: number): void;
  /** A reply has played to its end. */
  onIdle?(): void;
}

export interface AudioQueue {
  /** Queues audio right after the last. Returns the context's time at which it starts. */
  push(pcm: Pcm): number;
  /** Says that the reply is whole, so that the silence after it is no underrun. */
  end(): void;
  /** Falls silent at once and forgets what is queued, as when the user cuts in. */
  stop(): void;
  readonly queuedMs: number;
}

/** Two render quanta. A piece that is due sooner may start late, and overlap the next. */
const SAFE_FRAMES = 256;
/** Each underrun doubles the reply's cushion, up to this. */
const MAX_LEAD_MS = 320;

/** Plays pieces of audio back to back, exact to the sample. */
export function createAudioQueue(
  context: BaseAudioContext,
  options: AudioQueueOptions,
): AudioQueue {
  const { sampleRate, leadMs = 40, destination = context.destination } = options;
  if (!(sampleRate > 0)) throw new RangeError(`sampleRate must be above 0, not ${sampleRate}`);
  const framesPerMs = context.sampleRate / 1000;
  const currentFrame = () => Math.round(context.currentTime * context.sampleRate);
  const beginReply = () => ({
    read: createPcmReader(),
    resample: createResampler(sampleRate, context.sampleRate),
    leadMs,
    hasSound: false,
  });

  const sources = new Set<AudioBufferSourceNode>();
  let reply: ReturnType<typeof beginReply> | undefined;
  // In whole frames, because sums of seconds drift.
  let nextFrame = 0;

  function play(samples: Float32Array): void {
    const buffer = context.createBuffer(1, samples.length, context.sampleRate);
    buffer.getChannelData(0).set(samples);
    const source = context.createBufferSource();
    source.buffer = buffer;
    source.connect(destination);
    source.onended = () => {
      source.disconnect();
      if (sources.delete(source)) reportIfIdle();
    };
    source.start(nextFrame / context.sampleRate);
    sources.add(source);
    nextFrame += samples.length;
  }

  function reportIfIdle(): void {
    if (!reply && !sources.size) options.onIdle?.();
  }

  return {
    push(pcm) {
      reply ??= beginReply();
      const samples = reply.resample(reply.read(pcm));
      if (!samples.length) return Math.max(nextFrame / context.sampleRate, context.currentTime);

      let gapFrames = 0;
      if (nextFrame < currentFrame() + SAFE_FRAMES) {
        if (reply.hasSound)
          reply.leadMs = Math.max(leadMs, Math.min(2 * reply.leadMs, MAX_LEAD_MS));
        const restart =
          currentFrame() + Math.max(SAFE_FRAMES, Math.round(reply.leadMs * framesPerMs));
        if (reply.hasSound) gapFrames = restart - nextFrame;
        nextFrame = restart;
      }
      reply.hasSound = true;
      const startsAt = nextFrame / context.sampleRate;
      play(samples);
      if (gapFrames) options.onUnderrun?.(gapFrames / framesPerMs);
      return startsAt;
    },
    end() {
      reply = undefined;
      reportIfIdle();
    },
    stop() {
      for (const source of sources) source.stop();
      sources.clear();
      reply = undefined;
      nextFrame = 0;
    },
    get queuedMs() {
      return Math.max(0, nextFrame - currentFrame()) / framesPerMs;
    },
  };
}
