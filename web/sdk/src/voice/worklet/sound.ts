import { type Detector, SOUND, UNDERRUN } from "./detector";

/** -40 dBFS: above dither and a codec's comfort noise. */
const AUDIBLE = 0.01;
const SPAN_MS = 100;
/** A pause fades out and in. A player that runs dry cuts the wave at about this level or more. */
const CUT = 0.02;
const EDGE_MS = 2;
const SHORTEST_UNDERRUN_MS = 20;

/** Reports audible stretches in short spans, and the gaps that were cut into them. */
export const detectSound: Detector = (_rate, emit) => {
  let spanFrom = 0;
  let spanTo = 0;
  let loudAt = 0;
  let signalAt = 0;
  let gapFrom = 0;
  let gapTo = 0;

  return (sample, time) => {
    const level = Math.abs(sample);
    if (level) {
      if (time - signalAt > SHORTEST_UNDERRUN_MS && signalAt - loudAt < EDGE_MS) {
        gapFrom = loudAt;
        gapTo = time;
      }
      signalAt = time;
    }
    if (level > CUT) {
      if (gapFrom && time - gapTo < EDGE_MS) emit(UNDERRUN, gapFrom, gapTo);
      gapFrom = 0;
      loudAt = time;
    }
    if (level > AUDIBLE) {
      spanFrom ||= time;
      spanTo = time;
    }
    if (spanFrom && time - spanFrom > SPAN_MS) {
      emit(SOUND, spanFrom, spanTo);
      spanFrom = 0;
    }
  };
};
