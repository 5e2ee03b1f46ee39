import { onAbort, safe } from "../host";
import type { Emit } from "./worklet/detector";

/** The built worklet, which the build puts here. */
declare const WORKLET_SOURCE: string;

/** What to connect sound to, and when it is listened to. */
export type Ear = [input: AudioNode, loaded: Promise<void>];

let blobUrl: string | undefined;

const embeddedWorklet = () =>
  (blobUrl ??= URL.createObjectURL(new Blob([WORKLET_SOURCE], { type: "text/javascript" })));

/** Runs a detector in `context`, and gives its events the times at which the speaker plays them. */
export function createEar(
  context: AudioContext,
  isMicrophone: boolean,
  workletUrl: string | undefined,
  signal: AbortSignal,
  emit: Emit,
): Ear {
  const input = context.createGain();
  const load = async (): Promise<void> => {
    await context.audioWorklet.addModule(workletUrl ?? embeddedWorklet());
    if (signal.aborted) return;
    // Without an output it cannot add to what the app plays.
    const options = { numberOfOutputs: 0, processorOptions: [isMicrophone] };
    const node = new AudioWorkletNode(context, "tokenglass", options);
    node.port.onmessage = safe(({ data: [kind, from, to] }) => {
      const { performanceTime, contextTime } =
        context.getOutputTimestamp() as Required<AudioTimestamp>;
      const offset = performanceTime - contextTime * 1000;
      if (performanceTime) emit(kind, from + offset, to + offset);
    });
    input.connect(node);
    onAbort(signal, () => {
      input.disconnect();
      node.port.postMessage(0);
    });
  };
  return [input, load()];
}
