import { showTurns } from "./last-turn";
import { renderMarkdown } from "./markdown";
import { streamReply } from "./model";
import { byId, element } from "./page";

const SLOW_INPUT_MS = 400;
const HEAVY_RENDER_MS = 120;

const messages = byId("messages");
const input = byId<HTMLInputElement>("prompt");

function block(ms: number): void {
  const until = performance.now() + ms;
  while (performance.now() < until);
}

function addMessage(className: string, text: string): HTMLElement {
  const message = element("li", text);
  message.className = className;
  messages.append(message);
  messages.scrollTop = messages.scrollHeight;
  return message;
}

async function ask(prompt: string): Promise<void> {
  const switches = byId("faults").querySelectorAll<HTMLInputElement>(":checked");
  const faults = Array.from(switches, ({ name }) => name);
  if (faults.includes("slow-input")) block(SLOW_INPUT_MS);

  addMessage("question", prompt);
  const reply = addMessage("pending", "Thinking…");
  let text = "";
  try {
    for await (const more of streamReply(prompt, faults)) {
      text += more;
      if (faults.includes("heavy-markdown")) block(HEAVY_RENDER_MS);
      reply.className = "reply";
      reply.replaceChildren(...renderMarkdown(text));
      messages.scrollTop = messages.scrollHeight;
    }
  } catch (error) {
    addMessage("pending", `The reply failed: ${error}`);
  }
}

byId("composer").addEventListener("submit", (event) => {
  event.preventDefault();
  const prompt = input.value;
  input.value = "";
  ask(prompt);
});
showTurns();
input.focus();
