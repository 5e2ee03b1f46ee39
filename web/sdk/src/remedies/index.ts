export { type AudioQueue, type AudioQueueOptions, createAudioQueue } from "./audio-queue.js";
export { captureMicrophone, type Microphone, type MicrophoneOptions } from "./microphone.js";
export { createPacer, type Pacer, type PacerOptions } from "./pacer.js";
export { openSocket, type Socket, type SocketOptions, type SocketState } from "./socket.js";
export { type WarmUpOptions, warmUpOnFocus } from "./warm-up.js";
