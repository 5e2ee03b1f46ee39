// A chat page under one kind of strain, which also times its first token by double rAF.

const scenario = location.pathname.slice(1);
const input = document.querySelector("input");
const reply = document.getElementById("reply");
const ballast = document.getElementById("ballast");

function block(ms) {
  const until = performance.now() + ms;
  while (performance.now() < until);
}

function afterFrame(task) {
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = task;
  requestAnimationFrame(() => port2.postMessage(0));
}

function render(token, isFirst) {
  if (scenario === "script") block(80);
  reply.textContent += token;
  if (scenario === "layout") ballast.style.width = `${600 + Math.random() * 300}px`;
  if (scenario === "task-after-frame" && isFirst) afterFrame(() => block(200));
}

async function ask(pressedAt) {
  const response = await fetch("/ask", { method: "POST", body: "{}" });
  let doubleRaf;
  for await (const text of response.body.pipeThrough(new TextDecoderStream())) {
    for (const [, token] of text.matchAll(/"content": "(.*?)"/g)) {
      render(token, !doubleRaf);
      doubleRaf ??= new Promise((resolve) => {
        requestAnimationFrame(() => requestAnimationFrame(() => resolve(performance.now())));
      });
    }
  }
  const reading = { at: performance.timeOrigin + pressedAt, ms: (await doubleRaf) - pressedAt };
  navigator.sendBeacon("/double-raf", JSON.stringify(reading));
}

if (scenario === "layout") {
  for (let n = 0; n < 4000; n++) {
    const row = ballast.appendChild(document.createElement("div"));
    row.style.display = "flex";
    row.append(
      `Row ${n} of text that has to be laid out again whenever its width changes. `.repeat(3),
    );
  }
}

input.addEventListener("input", () => {
  reply.textContent = "";
  // The oracle presses Enter 400 ms after typing, in the middle of this.
  if (scenario === "blocked-key") setTimeout(block, 250, 400);
});
input.addEventListener("keydown", (event) => {
  if (event.key !== "Enter") return;
  event.preventDefault();
  input.value = "";
  ask(event.timeStamp);
});
input.focus();
