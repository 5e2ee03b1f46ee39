import type { Turn } from "../api/types";

export const HEARD = "e2e.first_audio";
export const READ = "e2e.first_text";
export const SENT = "e2e.first_audio_sent";
export const FROM_RELEASE = "e2e.from_release";

export const PERSONS_WAITS = [HEARD, READ];
export const AGENTS_WAITS = [SENT, FROM_RELEASE];
/** The nearest to what the person felt comes first. */
export const VOICE_WAITS = [...PERSONS_WAITS, ...AGENTS_WAITS];

export const isVoice = ({ dimensions }: Turn) => dimensions.kind === "voice";

/** The metric that a turn's phases add up to, or would if it had been measured. */
export function waitOf(turn: Turn): string {
  const isServerOnly = turn.dimensions.witness === "server";
  if (!isVoice(turn)) return isServerOnly ? "ttft.server" : "ttft.visible";
  return VOICE_WAITS.find((name) => name in turn.metrics) ?? (isServerOnly ? SENT : HEARD);
}
