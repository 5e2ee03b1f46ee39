import type { VoiceReport } from "tokenglass/voice";
import { addMessage, byId, showLastTurn } from "../page";

export interface About {
  app: string;
  /** Empty for this origin. */
  collector: string;
  simulated: boolean;
  models: string[];
}

export interface Tally {
  early_hits: number;
  wasted_calls: number;
  prefix_reuse: number | null;
}

let answer: HTMLElement | undefined;

export function showAgent({ app, collector, simulated, models }: About): void {
  const scope = new URLSearchParams({ where: `app:${app}`, from: "-1h" });
  byId<HTMLAnchorElement>("your-turns").href = `${collector}/voice?${scope}`;
  if (simulated) return;
  document.body.className = "real";
  byId("services").textContent = models.join(" · ");
  byId<HTMLFieldSetElement>("delays").disabled = true;
}

export function showStatus(text: string): void {
  byId("status").textContent = text;
}

export function showTrouble(text: string): void {
  addMessage("pending", text).role = "alert";
}

export function showQuestion(text: string): void {
  addMessage("question", text);
  answer = undefined;
}

export function extendAnswer(text: string): void {
  showStatus("");
  answer ??= addMessage("reply", "");
  answer.append(text);
  byId("messages").scrollTop = byId("messages").scrollHeight;
}

export function showTally({ early_hits, wasted_calls, prefix_reuse }: Tally): void {
  const early =
    early_hits + wasted_calls > 0 && `Early calls: ${early_hits} used, ${wasted_calls} wasted.`;
  const reuse = prefix_reuse !== null && `Prefix reused: ${Math.round(100 * prefix_reuse)}%.`;
  byId("tally").textContent = [early, reuse].filter(Boolean).join(" ");
}

export function showTurn({ id, marks, dimensions }: VoiceReport, collector: string): void {
  showLastTurn({
    ms: marks.audible,
    meaning: marks.audible ? "from your last word to the first sound" : "no answer was heard",
    href: `${collector}/turns/${id}`,
    feltSlow: !!dimensions.felt_slow,
  });
}
