import { safe } from "../host";
import { start } from "./start";
import type { Voice, VoiceOptions } from "./types.js";

export type * from "./types.js";

const nothing = () => {};

const inert: Voice = {
  setMicrophone: nothing,
  addReply: () => nothing,
  ready: async () => false,
  link: nothing,
  speechStart: nothing,
  speechEnd: nothing,
  lastFrameSent: nothing,
  audioReceived: nothing,
  watchConnection: nothing,
  ping: () => nothing,
  setContext: nothing,
  feltSlow: () => false,
  isMeasuring: () => false,
  quietMs: () => Infinity,
  dropped: 0,
  stop: nothing,
};

/**
 * Starts measuring one conversation. Outside a page, as in server-side rendering, it returns an
 * object whose methods do nothing.
 */
export function initVoice(options: VoiceOptions = {}): Voice {
  return (typeof document !== "undefined" && safe(start)(options)) || inert;
}
