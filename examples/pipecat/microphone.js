// Posts the microphone as 16-bit samples, 20 ms at a time.
class Microphone extends AudioWorkletProcessor {
  frame = new Int16Array(sampleRate / 50);
  filled = 0;

  process([[samples = []]]) {
    for (const sample of samples) {
      this.frame[this.filled++] = Math.max(-1, Math.min(1, sample)) * 0x7fff;
      if (this.filled === this.frame.length) {
        this.port.postMessage(this.frame);
        this.filled = 0;
      }
    }
    return true;
  }
}

registerProcessor("microphone", Microphone);
