import { safe } from "../host";
import type { Reply } from "./types";

type CapturableElement = HTMLMediaElement & { captureStream(): MediaStream };

/** Makes a function that lists the tracks in which a reply can be heard at the moment. */
export function tracksOf(
  reply: Exclude<Reply, AudioNode>,
  onDeaf: (element: unknown) => void,
): () => MediaStreamTrack[] {
  let captured: MediaStream | undefined;
  return () => {
    if ("getReceivers" in reply) return reply.getReceivers().map(({ track }) => track);
    if ("getTracks" in reply) return reply.getTracks();
    if (reply.muted || !reply.volume) return [];
    if (reply.srcObject instanceof MediaStream) {
      return reply.paused ? [] : reply.srcObject.getTracks();
    }
    // Unlike a media element source node, this leaves the element's own output alone.
    captured ??= safe(() => (reply as CapturableElement).captureStream())();
    // An element without a file may yet be given a stream.
    if (!captured && reply.currentSrc) onDeaf(reply);
    return captured?.getAudioTracks().slice(-1) ?? [];
  };
}
