export const MODEL_URL = "/demo/model/v1/chat/completions";

/** Yields the text that each network read adds to the simulated model's reply. */
export async function* streamReply(prompt: string, faults: string[]): AsyncGenerator<string> {
  const response = await fetch(MODEL_URL, {
    method: "POST",
    headers: { "content-type": "application/json", "x-simulated-faults": faults.join() },
    body: JSON.stringify({
      model: "simulated-chat",
      messages: [{ role: "user", content: prompt }],
      stream: true,
      stream_options: { include_usage: true },
    }),
  });
  if (!response.ok || !response.body) throw new Error(`the model answered ${response.status}`);

  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    const events = (unfinished + read.value).split("\n\n");
    unfinished = events.pop() ?? "";
    const text = events
      .filter((event) => event.startsWith("data: {"))
      .map((event) => JSON.parse(event.slice("data: ".length)).choices[0]?.delta.content ?? "")
      .join("");
    if (text) yield text;
  }
}
