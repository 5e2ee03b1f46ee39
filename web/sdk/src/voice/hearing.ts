// Connects the microphone and each kind of reply to an ear.

import { listen, log, onAbort, safe } from "../host";
import { createEar } from "./ear";
import type { Reply } from "./types";
import type { Emit } from "./worklet/detector";

export interface Hearing {
  hearMicrophone(stream: MediaStream): void;
  hearReply(reply: Reply): () => void;
  /** Follows tracks that have come or gone, and wakes a context that had to wait for a gesture. */
  rescan(): void;
  isLoaded(): Promise<boolean>;
  hasReply(): unknown;
  outputLatency?: number;
}

type CapturableElement = HTMLMediaElement & { captureStream(): MediaStream };

export function createHearing(
  workletUrl: string | undefined,
  signal: AbortSignal,
  emit: Emit,
  onFailure: (cause: unknown) => void,
): Hearing {
  const replyEars = new WeakMap<BaseAudioContext, AudioNode>();
  const replies = new Set<() => void>();
  let loading: Promise<unknown> | undefined;
  let own: AudioContext | undefined;
  let microphoneEar: AudioNode | undefined;
  let microphone: MediaStreamAudioSourceNode | undefined;

  const ownContext = () => (own ??= new AudioContext());
  const openEar = (context: AudioContext, isMicrophone: boolean, onEvent: Emit): AudioNode => {
    const [input, loaded] = createEar(context, isMicrophone, workletUrl, signal, onEvent);
    // An app may close its context at any time, also while the worklet loads.
    const checked = loaded.catch((cause) => context.state === "closed" || onFailure(cause));
    loading = Promise.all([loading, checked]).then(() => {});
    return input;
  };
  const replyEar = (context: AudioContext): AudioNode => {
    const ear =
      replyEars.get(context) ??
      openEar(context, false, (...event) => {
        hearing.outputLatency = context.outputLatency * 1000;
        emit(...event);
      });
    replyEars.set(context, ear);
    return ear;
  };

  /** Returns a function that connects the reply's present tracks, or none once it is removed. */
  const followTracks = (reply: Exclude<Reply, AudioNode>) => {
    const ear = replyEar(ownContext());
    const sources = new Map<MediaStreamTrack, AudioNode>();
    let captured: MediaStream | undefined;
    const tracks = (): MediaStreamTrack[] => {
      if ("getReceivers" in reply) return reply.getReceivers().map(({ track }) => track);
      if ("getTracks" in reply) return reply.getTracks();
      if (reply.muted || !reply.volume) return [];
      if (reply.srcObject instanceof MediaStream) {
        return reply.paused ? [] : reply.srcObject.getTracks();
      }
      // Unlike a media element source node, this leaves the element's own output alone.
      captured ??= (reply as CapturableElement).captureStream();
      return captured.getAudioTracks().slice(-1);
    };
    return (isRemoved?: boolean): void => {
      const wanted = isRemoved ? [] : tracks();
      for (const [track, source] of sources) {
        if (wanted.includes(track)) continue;
        source.disconnect();
        sources.delete(track);
      }
      for (const track of wanted) {
        if (track.kind !== "audio" || sources.has(track)) continue;
        const source = ownContext().createMediaStreamSource(new MediaStream([track]));
        source.connect(ear);
        sources.set(track, source);
      }
    };
  };

  const hearing: Hearing = {
    hearMicrophone(stream) {
      const context = ownContext();
      const source = context.createMediaStreamSource(stream);
      microphoneEar ??= openEar(context, true, (kind, time) => {
        const [track] = microphone?.mediaStream.getAudioTracks() ?? [];
        const { latency = 0 } = (track?.getSettings() ?? {}) as { latency?: number };
        // The ear gives the time at which this would be played, but it was spoken before capture.
        emit(kind, time - (latency + (context.outputLatency || 0)) * 1000);
      });
      microphone?.disconnect();
      microphone = source;
      source.connect(microphoneEar);
    },
    hearReply(reply) {
      let update: (isRemoved?: boolean) => void;
      if ("context" in reply) {
        const ear = reply.connect(replyEar(reply.context as AudioContext));
        update = (isRemoved) => isRemoved && reply.disconnect(ear);
      } else update = followTracks(reply);

      const refresh: () => void = safe(() => replies.has(refresh) && update());
      const remove = safe(() => replies.delete(refresh) && update(true));
      replies.add(refresh);
      for (const type of ["track", "addtrack", "loadeddata", "play"]) {
        listen(reply, type, signal, refresh);
      }
      onAbort(signal, remove);
      refresh();
      return remove;
    },
    rescan() {
      for (const refresh of replies) refresh();
      const mayPlay = microphone || navigator.userActivation?.hasBeenActive;
      if (own?.state === "suspended" && mayPlay) own.resume().catch(log);
    },
    async isLoaded() {
      await loading;
      return !signal.aborted;
    },
    hasReply: () => replies.size,
  };
  onAbort(signal, () => own?.close().catch(log));
  return hearing;
}
