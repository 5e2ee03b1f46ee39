import { createPacer, type Pacer, warmUpOnFocus } from "tokenglass/remedies";
import { showTurns } from "./last-turn";
import { renderMarkdown } from "./markdown";
import { MODEL_URL, streamReply } from "./model";
import { addMessage, byId } from "./page";
import { bindSwitches } from "./switches";

const SLOW_INPUT_MS = 400;
const HEAVY_RENDER_MS = 120;

const messages = byId("messages");
const input = byId<HTMLInputElement>("prompt");
const chosenFaults = bindSwitches("faults");
const chosenRemedies = bindSwitches("remedies");

function block(ms: number): void {
  const until = performance.now() + ms;
  while (performance.now() < until);
}

function unpaced(render: (text: string) => void): Pacer {
  let text = "";
  return {
    push(piece) {
      text += piece;
      render(text);
    },
    end() {},
  };
}

async function ask(prompt: string): Promise<void> {
  const faults = chosenFaults();
  if (faults.includes("slow-input")) block(SLOW_INPUT_MS);

  addMessage("question", prompt);
  const reply = addMessage("pending", "Thinking…");
  const pacer = (chosenRemedies().includes("pacer") ? createPacer : unpaced)((text) => {
    if (faults.includes("heavy-markdown")) block(HEAVY_RENDER_MS);
    reply.className = "reply";
    reply.replaceChildren(...renderMarkdown(text));
    messages.scrollTop = messages.scrollHeight;
  });
  try {
    for await (const more of streamReply(prompt, faults)) pacer.push(more);
  } catch (error) {
    addMessage("pending", `The reply failed: ${error}`);
  } finally {
    pacer.end();
  }
}

let stopWarmUp: (() => void) | undefined;
function applyWarmUp(): void {
  stopWarmUp?.();
  stopWarmUp = chosenRemedies().includes("warm-up") ? warmUpOnFocus(input, MODEL_URL) : undefined;
}

byId("composer").addEventListener("submit", (event) => {
  event.preventDefault();
  const prompt = input.value;
  input.value = "";
  ask(prompt);
});
byId("remedies").addEventListener("change", applyWarmUp);
applyWarmUp();
showTurns();
input.focus();
