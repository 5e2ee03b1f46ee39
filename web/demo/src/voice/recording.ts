// Spoken by espeak-ng.
const QUESTION = new URL("./question.wav", import.meta.url);

export interface Recording {
  /** Stands in for a microphone, and is silent between questions. */
  stream: MediaStream;
  /** Resolves when the question is over. */
  play(): Promise<unknown>;
}

export async function loadRecording(context: AudioContext): Promise<Recording> {
  const buffer = await context.decodeAudioData(await (await fetch(QUESTION)).arrayBuffer());
  const microphone = context.createMediaStreamDestination();
  // The agent counts silence in samples, and a node with no input may send none.
  const silence = new ConstantSourceNode(context, { offset: 0 });
  silence.connect(microphone);
  silence.start();
  return {
    stream: microphone.stream,
    play() {
      const question = new AudioBufferSourceNode(context, { buffer });
      question.connect(microphone);
      question.connect(context.destination);
      question.start();
      return new Promise((done) => question.addEventListener("ended", done));
    },
  };
}
