/** Of the 16-bit mono audio, both ways. */
export const SAMPLE_RATE = 16_000;
