import { type Detector, SOUND, UNDERRUN } from "./detector";

/** -40 dBFS: above dither and a codec's comfort noise. */
const AUDIBLE = 0.01;
/** A span is put on the clock when it ends, so a stutter of playback within it would move it. */
const SPAN_MS = 40;
/**
 * A pause fades out and in, or at least begins and ends where the wave crosses zero. A player that
 * runs dry cuts the wave where it stands, so that it is audible right up to both edges.
 */
const EDGE_MS = 0.05;
const SHORTEST_UNDERRUN_MS = 20;

/** Reports audible stretches in short spans, and the gaps that were cut into them. */
export const detectSound: Detector = (_rate, emit) => {
  let spanFrom = 0;
  let audibleAt = 0;
  let signalAt = 0;
  let gapFrom = 0;
  let gapTo = 0;

  return (sample, time) => {
    const level = Math.abs(sample);
    if (level) {
      if (time - signalAt > SHORTEST_UNDERRUN_MS && signalAt - audibleAt < EDGE_MS) {
        gapFrom = audibleAt;
        gapTo = time;
      }
      signalAt = time;
    }
    if (level > AUDIBLE) {
      if (gapFrom && time - gapTo < EDGE_MS) emit(UNDERRUN, gapFrom, gapTo);
      gapFrom = 0;
      spanFrom ||= time;
      audibleAt = time;
    }
    if (spanFrom && time - spanFrom > SPAN_MS) {
      emit(SOUND, spanFrom, audibleAt);
      spanFrom = 0;
    }
  };
};
