export function byId<T extends HTMLElement>(id: string): T {
  return document.getElementById(id) as T;
}

export function element(tag: string, ...children: (Node | string)[]): HTMLElement {
  const created = document.createElement(tag);
  created.append(...children);
  return created;
}

export function addMessage(className: string, text: string): HTMLElement {
  const [messages, message] = [byId("messages"), element("li", text)];
  message.className = className;
  messages.append(message);
  messages.scrollTop = messages.scrollHeight;
  return message;
}

interface LastTurn {
  ms: number | undefined;
  meaning: string;
  href: string;
  feltSlow: boolean;
}

export function showLastTurn({ ms, meaning, href, feltSlow }: LastTurn): void {
  byId("wait").textContent = ms ? `${Math.round(ms).toLocaleString("en")} ms` : "–";
  byId("wait-meaning").textContent = meaning;
  byId<HTMLAnchorElement>("turn-link").href = href;
  byId<HTMLButtonElement>("felt-slow").disabled = feltSlow;
  byId("felt-slow").textContent = feltSlow ? "Marked as slow" : "That felt slow";
  byId("last-turn").hidden = false;
}
