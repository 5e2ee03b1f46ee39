import {
  type AudioQueue,
  captureMicrophone,
  createAudioQueue,
  type Microphone,
  openSocket,
} from "tokenglass/remedies";
import type { Voice } from "tokenglass/voice";
import { readSwitches } from "./switches";
import * as view from "./view";

const REPLY_SAMPLE_RATE = 24_000;
const LEAD_MS = 40;

type Message =
  | { type: "pong"; id: number }
  | { type: "listening" }
  | { type: "exchange"; traceparent: string }
  | { type: "question" | "answer"; text: string }
  | ({ type: "end"; error: string | null } & view.Tally);

export interface Conversation {
  context: AudioContext;
  /** Sends this stream to the agent in place of the last. Null sends nothing. */
  listenTo(stream: MediaStream | null): Promise<void>;
  /** Tells the agent how the switches stand. */
  configure(): void;
}

/** Connects to the agent and plays its replies. The calls on `voice` are all the measuring. */
export function openConversation(voice: Voice | undefined, labels: object): Conversation {
  const context = new AudioContext();
  const speaker = new GainNode(context);
  speaker.connect(context.destination);
  voice?.addReply(speaker);

  let { delays } = readSwitches();
  let queue: AudioQueue | undefined;
  let capture: Microphone | undefined;
  let arrivals = Promise.resolve();

  /** Holds a message up for the planted network delay, and keeps the order. */
  function arrive(handle: () => void): void {
    const due = delays.network ? new Promise((done) => setTimeout(done, delays.network)) : null;
    arrivals = Promise.all([arrivals, due]).then(handle).catch(reportError);
  }

  function receive(message: Message): void {
    if (message.type === "pong") pong?.(message.id);
    else if (message.type === "listening") {
      queue?.stop();
      view.showStatus("Hearing you…");
    } else if (message.type === "exchange") {
      voice?.link(message.traceparent);
      const leadMs = LEAD_MS + (delays.playout ?? 0);
      queue = createAudioQueue(context, {
        sampleRate: REPLY_SAMPLE_RATE,
        leadMs,
        destination: speaker,
      });
      view.showStatus("Thinking…");
    } else if (message.type === "end") {
      queue?.end();
      view.showStatus("");
      view.showTally(message);
      if (message.error) view.showTrouble(`No answer: ${message.error}`);
    } else if (message.type === "question") view.showQuestion(message.text);
    else view.extendAnswer(message.text);
  }

  function play(audio: ArrayBuffer): void {
    voice?.audioReceived();
    queue?.push(audio);
  }

  const watchSocket = () =>
    voice?.watchConnection({
      get bufferedAmount() {
        return socket.unackedBytes;
      },
    });
  const socket = openSocket<Message>("/demo/agent", {
    onAudio: (audio) => arrive(() => play(audio)),
    onMessage: (message) => arrive(() => receive(message)),
    onState(state, reason) {
      if (state === "open") watchSocket();
      if (state === "closed") view.showTrouble(`Reload to talk again: ${reason}.`);
      view.showStatus(state === "connecting" ? "Reconnecting…" : "");
    },
  });
  const pong = voice?.ping((id) => socket.send({ type: "ping", id }));

  function configure(): void {
    const switches = readSwitches();
    delays = switches.delays;
    socket.send({ type: "configure", ...switches, ...labels });
  }
  configure();

  return {
    context,
    configure,
    async listenTo(stream) {
      capture?.stop();
      if (!stream) return;
      voice?.setMicrophone(stream);
      capture = await captureMicrophone({ stream, onFrame: (pcm) => socket.send(pcm) });
      await Promise.all([voice?.ready(), context.resume()]);
    },
  };
}
