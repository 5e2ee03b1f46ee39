export { type AudioQueue, type AudioQueueOptions, createAudioQueue } from "./audio-queue";
export { captureMicrophone, type Microphone, type MicrophoneOptions } from "./microphone";
export { createPacer, type Pacer, type PacerOptions } from "./pacer";
export { openSocket, type Socket, type SocketOptions, type SocketState } from "./socket";
export { type WarmUpOptions, warmUpOnFocus } from "./warm-up";
