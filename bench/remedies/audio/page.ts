// A voice page with all three audio remedies. `?without=` swaps one for what pages usually do.

import { captureMicrophone, createAudioQueue, openSocket } from "../../../web/sdk/src/remedies";
import { SAMPLE_RATE } from "./format";

const without = new URLSearchParams(location.search).get("without");

/** Starts each piece when the last has ended. */
function chainedPlayer(context: AudioContext) {
  const pieces: AudioBuffer[] = [];
  let isPlaying = false;
  function playNext(): void {
    const buffer = pieces.shift();
    isPlaying = !!buffer;
    if (!buffer) return;
    const source = new AudioBufferSourceNode(context, { buffer });
    source.onended = playNext;
    source.connect(context.destination);
    source.start();
  }
  return {
    push(pcm: ArrayBuffer) {
      const samples = Float32Array.from(new Int16Array(pcm), (sample) => sample / 32768);
      const buffer = context.createBuffer(1, samples.length, SAMPLE_RATE);
      buffer.copyToChannel(samples, 0);
      pieces.push(buffer);
      if (!isPlaying) playNext();
    },
    end() {},
  };
}

/** Tries to reconnect every 100 ms, and resends nothing. */
const plainSocket: typeof openSocket = (path, { onAudio, onMessage } = {}) => {
  let socket: WebSocket;
  function connect(): void {
    socket = new WebSocket(path);
    socket.binaryType = "arraybuffer";
    socket.onmessage = ({ data }) =>
      typeof data === "string" ? onMessage?.(JSON.parse(data)) : onAudio?.(data);
    socket.onclose = () => setTimeout(connect, 100);
  }
  connect();
  return {
    send(audio) {
      if (socket.readyState === WebSocket.OPEN) socket.send(audio as ArrayBuffer);
      return true;
    },
    close: () => socket.close(),
    unackedBytes: 0,
  };
};

/** On the main thread, in blocks of the size that the browser picks. */
async function scriptProcessor({ onFrame }: { onFrame(pcm: Int16Array): void }): Promise<void> {
  const stream = await navigator.mediaDevices.getUserMedia({ audio: true });
  const context = new AudioContext({ sampleRate: SAMPLE_RATE });
  const processor = context.createScriptProcessor(0, 1, 1);
  processor.onaudioprocess = ({ inputBuffer }) =>
    onFrame(Int16Array.from(inputBuffer.getChannelData(0), (sample) => sample * 32767));
  context.createMediaStreamSource(stream).connect(processor).connect(context.destination);
}

document.querySelector("button")?.addEventListener("click", () => {
  const context = new AudioContext();
  const player =
    without === "audio-queue"
      ? chainedPlayer(context)
      : createAudioQueue(context, { sampleRate: SAMPLE_RATE });
  const socket = (without === "socket" ? plainSocket : openSocket)("/voice", {
    onAudio(audio) {
      player.push(audio);
      navigator.sendBeacon("/received");
    },
    onMessage: () => player.end(),
  });
  (without === "microphone" ? scriptProcessor : captureMicrophone)({ onFrame: socket.send });
});
