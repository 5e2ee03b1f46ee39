// A chat page whose way of fetching and rendering each test chooses through `app`.

window.faults = [];
addEventListener("error", (event) => faults.push(event.message));
addEventListener("unhandledrejection", (event) => faults.push(`unhandled: ${event.reason}`));

const main = document.querySelector("main");
const input = document.querySelector("input");
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

function block(ms = 0) {
  const until = performance.now() + ms;
  while (performance.now() < until);
}

function add(className, text) {
  return main.appendChild(
    Object.assign(document.createElement("div"), { className, textContent: text }),
  );
}

async function* readAll(stream) {
  const reader = stream.getReader();
  window.reader = reader;
  for (let read = await reader.read(); !read.done; read = await reader.read()) yield read.value;
}

async function* decode(chunks) {
  const decoder = new TextDecoder();
  for await (const chunk of chunks) yield decoder.decode(chunk, { stream: true });
}

/** The ways in which apps read a body as text. */
const readers = {
  getReader: (response) => decode(readAll(response.body)),
  iteration: (response) => decode(response.body),
  pipeThrough: (response) => readAll(response.body.pipeThrough(new TextDecoderStream())),
  twoPipes: (response) =>
    readAll(response.body.pipeThrough(new TextDecoderStream()).pipeThrough(new TransformStream())),
  tee: (response) => decode(readAll(response.body.tee()[1])),
  rewrapped: (response) => decode(readAll(new Response(response.body).body)),
  pipeTo(response) {
    const { readable, writable } = new TextDecoderStream();
    response.body.pipeTo(writable);
    return readAll(readable);
  },
  afterClone(response) {
    response.clone().text();
    return decode(readAll(response.body));
  },
  async *ownBuffer(response) {
    const reader = response.body.getReader({ mode: "byob" });
    for (;;) {
      const { done, value } = await reader.read(new Uint8Array(4096));
      if (done) return;
      yield new TextDecoder().decode(value);
    }
  },
};

function textOf(data) {
  if (data[0] !== "{") return data === "[DONE]" ? "" : data;
  const frame = JSON.parse(data);
  return frame.choices?.[0]?.delta?.content ?? frame[app.textKey] ?? "";
}

const request = (prompt) =>
  fetch(app.url, { method: "POST", body: JSON.stringify({ ...app.body, prompt }), ...app.init });

/** Each calls `show` with the reply's text as it comes. */
const transports = {
  async events(prompt, show) {
    let unfinished = "";
    for await (const text of readers[app.reader](await request(prompt))) {
      const events = (unfinished + text).split("\n\n");
      unfinished = events.pop();
      for (const event of events) show(textOf(/^data: (.*)/m.exec(event)?.[1] ?? ""));
    }
  },
  async plain(prompt, show) {
    for await (const text of readers.getReader(await request(prompt))) show(text);
  },
  async whole(prompt, show) {
    show((await (await request(prompt)).json()).result.body);
  },
  xhr(prompt, show) {
    const xhr = new XMLHttpRequest();
    let shown = 0;
    xhr.onreadystatechange = () => {
      const events = xhr.responseText.split("\n\n").slice(0, -1);
      for (; shown < events.length; shown++) show(textOf(events[shown].slice("data: ".length)));
    };
    xhr.open("POST", app.url);
    xhr.send(JSON.stringify({ prompt }));
    window.xhr = xhr;
  },
  async webSocket(prompt, show) {
    if (!window.socket) {
      window.socket = new WebSocket(app.url);
      await new Promise((resolve) => socket.addEventListener("open", resolve));
    }
    socket.onmessage = ({ data }) => show(textOf(data.replace(/^42\[".*?",(.*)]$|^2$/, "$1")));
    socket.send(JSON.stringify({ prompt }));
  },
  eventSource(_, show) {
    const source = new EventSource(app.url);
    window.source = source;
    source.onmessage = ({ data }) => (data === "[DONE]" ? source.close() : show(textOf(data)));
    source.addEventListener("token", ({ data }) => show(textOf(data)));
    source.addEventListener("bye", () => source.close());
    source.onerror = () => source.close();
  },
};

/** Each takes the reply's element, and returns a function that shows the text so far. */
const renderers = {
  replace: (element) => (text) => {
    element.textContent = text;
  },
  append: (element) => (text, more) => {
    if (text === more) element.textContent = "";
    element.append(Object.assign(document.createElement("span"), { textContent: more }));
  },
  labelled: (element) => (text) => {
    element.firstChild.data = `Assistant: ${text}`;
  },
  markdown: (element) => (text) => {
    element.innerHTML = `${marked.parse(text)}<button>Copy</button>`;
  },
  wholeList(element) {
    element.remove();
    const history = main.innerHTML;
    const draw = (text) => {
      main.innerHTML = `${history}<div class="reply">${text}<i>▍</i></div>`;
    };
    let dots = 0;
    const waiting = setInterval(() => draw(`Thinking${".".repeat(dots++ % 4)}`), 30);
    return (text) => {
      clearInterval(waiting);
      draw(text);
    };
  },
  typewriter(element) {
    let [target, length] = ["", 0];
    const type = () => {
      element.textContent = `${target.slice(0, ++length)}▍`;
      if (length < target.length) setTimeout(type, 25);
    };
    return (text) => {
      const wasIdle = length >= target.length;
      target = text;
      if (wasIdle) type();
    };
  },
};

window.app = {
  url: "/ask",
  body: { stream: true },
  transport: "events",
  reader: "getReader",
  renderer: "replace",
  placeholder: "Thinking…",

  async send(prompt) {
    block(app.inputMs);
    if (!app.echoesLate) add("question", prompt);
    const render = renderers[app.renderer](add("reply", app.placeholder));
    let text = "";
    let count = 0;
    const show = (more) => {
      if (!more) return;
      if (!count++) {
        if (app.echoesLate) add("question", prompt);
        block(app.parseMs);
        if (app.paintMs) requestAnimationFrame(() => block(app.paintMs));
      }
      if (count === app.blockAtToken) setTimeout(block, 0, 300);
      text += more;
      if (app.holdMs) sleep(app.holdMs).then(render.bind(null, text, more));
      else render(text, more);
    };
    try {
      await transports[app.transport](prompt, show);
    } catch (error) {
      app.caught = error;
    }
  },
};

document.querySelector("form").addEventListener("submit", (event) => {
  event.preventDefault();
  const prompt = input.value;
  input.value = "";
  app.send(prompt);
});
