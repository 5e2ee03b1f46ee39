import type { Context, TurnReport } from "../types.js";

/** Where the agent is heard. A node is the one that feeds its context's destination. */
export type Reply = MediaStream | RTCPeerConnection | HTMLMediaElement | AudioNode;

/** A peer connection, or a WebSocket or anything else that counts the bytes it has yet to send. */
export type Connection = RTCPeerConnection | { readonly bufferedAmount: number };

export interface VoiceOptions extends Context {
  /** The collector's URL, or a path prefix on this origin that leads to it. False sends nothing. */
  endpoint?: string | false;
  microphone?: MediaStream;
  reply?: Reply;
  /** A CSS selector for the elements that written answers appear in. */
  text?: string;
  /** The URL of `tokenglass-voice-worklet.js`, for a CSP that forbids `blob:` scripts. */
  worklet?: string;
  /** The share of turns to report, from 0 to 1. */
  sampleRate?: number;
  /** Logs each turn, and the SDK's own faults. */
  debug?: boolean;
  /** Gets each turn when its reply starts, and again, with the same `id`, when it is over. */
  onTurn?: (turn: VoiceReport) => void;
}

/** Moments in milliseconds from the end of speech. What was not measured is absent. */
export interface VoiceMarks {
  last_frame_sent?: number;
  audio_received?: number;
  audible?: number;
  visible?: number;
  end?: number;
}

/** One turn of a beacon. It holds no audio and no text. */
export interface VoiceReport extends Omit<TurnReport, "marks" | "timeline" | "slow_script"> {
  marks: VoiceMarks;
}

export interface Voice {
  /** Listens to this stream in place of the last. */
  setMicrophone(stream: MediaStream): void;
  /** Listens to one more source of replies, until the returned function is called. */
  addReply(reply: Reply): () => void;
  /** Resolves once all that was given so far is listened to. False if the worklet did not load. */
  ready(): Promise<boolean>;
  /** Joins the turn under way to the agent's spans, by a `traceparent` or a trace id. */
  link(id: string): void;
  /** Push-to-talk: the button went down. From then on the microphone is ignored. */
  speechStart(event?: Event): void;
  /** Push-to-talk: the button came up, which starts the wait. */
  speechEnd(event?: Event): void;
  /** The last frame of the speech was handed to the network. */
  lastFrameSent(): void;
  /** A message with audio arrived. The first after the speech parts network from playout. */
  audioReceived(): void;
  /** Reads a connection's statistics or backlog. Each further connection counts as a reconnect. */
  watchConnection(connection: Connection): void;
  /** Calls `send` every second. Call the returned function with each id that the agent echoes. */
  ping(send: (id: number) => void): (id: number) => void;
  setContext(context: Context): void;
  /** Marks the current or last turn, and says whether there was one. */
  feltSlow(): boolean;
  /** Whether a turn is under way, so that a report may still come. */
  isMeasuring(): boolean;
  /** For how long no reply has been audible, greetings included: 0 during one, infinite before any. */
  quietMs(): number;
  /** How many reports could not be delivered. */
  dropped: number;
  /** Reports the turn under way, and lets go of everything. */
  stop(): void;
}
