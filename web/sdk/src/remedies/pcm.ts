/** Mono audio: samples, or the bytes of 16-bit little-endian samples, cut anywhere. */
export type Pcm = Int16Array | Float32Array | Uint8Array | ArrayBuffer;

const FULL_SCALE = 32768;

/** Reads the pieces of one stream. A sample that is cut in two waits for its second byte. */
export function createPcmReader(): (pcm: Pcm) => Float32Array {
  let leftOver = new Uint8Array();
  return (pcm) => {
    if (pcm instanceof Float32Array) return pcm;
    if (pcm instanceof Int16Array) return Float32Array.from(pcm, (sample) => sample / FULL_SCALE);
    const bytes = new Uint8Array(leftOver.length + pcm.byteLength);
    bytes.set(leftOver);
    bytes.set(new Uint8Array(pcm), leftOver.length);
    const length = bytes.length >> 1;
    leftOver = bytes.slice(2 * length);
    const view = new DataView(bytes.buffer);
    return Float32Array.from({ length }, (_, index) => view.getInt16(2 * index, true) / FULL_SCALE);
  };
}

/**
 * Interpolates across the pieces of one stream. The browser would resample each piece alone, which
 * clicks at every seam.
 */
export function createResampler(from: number, to: number): (samples: Float32Array) => Float32Array {
  let [taken, made, previous] = [0, 0, 0];
  return (samples) => {
    const lastIndex = taken + samples.length - 1;
    const length = Math.max(0, Math.floor((lastIndex * to) / from) + 1 - made);
    const resampled = Float32Array.from({ length }, (_, index) => {
      const position = ((made + index) * from) / to - taken;
      const before = Math.floor(position);
      const left = samples[before] ?? previous;
      return left + ((samples[before + 1] ?? left) - left) * (position - before);
    });
    taken += samples.length;
    made += length;
    previous = samples.at(-1) ?? previous;
    return resampled;
  };
}
