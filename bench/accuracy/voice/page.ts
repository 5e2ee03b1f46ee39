// The page under test, and the page that is the agent's end of a WebRTC call.

import type { Voice, VoiceOptions } from "../../../web/sdk/src/voice/types";

declare const tokenglassVoice: { initVoice(options: VoiceOptions): Voice };

const RATE = 48_000;
const LEAD_SECONDS = 0.04;

let voice: Voice;
let peer: RTCPeerConnection;

/** Plays the socket's chunks back to back into `output`. */
async function playSocket(output: AudioNode): Promise<WebSocket> {
  const { context } = output;
  const socket = new WebSocket(`ws://${location.host}`);
  socket.binaryType = "arraybuffer";
  let nextAt = 0;
  socket.onmessage = ({ data }) => {
    const samples = Float32Array.from(new Int16Array(data), (sample) => sample / 32_768);
    const buffer = context.createBuffer(1, samples.length, RATE);
    buffer.copyToChannel(samples, 0);
    const source = new AudioBufferSourceNode(context, { buffer });
    source.connect(output);
    if (nextAt < context.currentTime) nextAt = context.currentTime + LEAD_SECONDS;
    source.start(nextAt);
    nextAt += buffer.duration;
  };
  await new Promise((resolve) => socket.addEventListener("open", resolve));
  return socket;
}

async function describe(): Promise<RTCSessionDescriptionInit> {
  await peer.setLocalDescription();
  while (peer.iceGatheringState !== "complete") {
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
  return (peer.localDescription as RTCSessionDescription).toJSON();
}

const actions = {
  /** With the browser's default echo cancellation, noise suppression and gain control. */
  async listen(options: VoiceOptions, isWebRtc: boolean) {
    const microphone = await navigator.mediaDevices.getUserMedia({ audio: true });
    voice = tokenglassVoice.initVoice({ ...options, microphone });
    if (!isWebRtc) {
      const context = new AudioContext();
      const output = context.createGain();
      output.connect(context.destination);
      voice.addReply(output);
      voice.watchConnection(await playSocket(output));
      return;
    }
    peer = new RTCPeerConnection();
    for (const track of microphone.getTracks()) peer.addTrack(track, microphone);
    peer.ontrack = ({ track }) => {
      const element = document.body.appendChild(new Audio());
      Object.assign(element, { autoplay: true, srcObject: new MediaStream([track]) });
    };
    voice.addReply(peer);
    return describe();
  },

  async answer(offer: RTCSessionDescriptionInit) {
    const output = new AudioContext().createMediaStreamDestination();
    // Keeps silence flowing between answers, as an agent's track does.
    const silence = new ConstantSourceNode(output.context, { offset: 0 });
    silence.connect(output);
    silence.start();
    await playSocket(output);
    peer = new RTCPeerConnection();
    await peer.setRemoteDescription(offer);
    for (const track of output.stream.getTracks()) peer.addTrack(track);
    return describe();
  },

  connect: (answer: RTCSessionDescriptionInit) => peer.setRemoteDescription(answer),

  /** Tasks of 300 ms, 100 ms apart. */
  block() {
    setInterval(() => {
      for (const until = performance.now() + 300; performance.now() < until; );
    }, 400);
  },

  stop: () => voice.stop(),
};

declare global {
  var bench: typeof actions;
}
globalThis.bench = actions;
