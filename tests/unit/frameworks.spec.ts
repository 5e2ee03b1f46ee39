// The frames have the shapes that Gradio 6.34 and Chainlit 2.12 were seen to send.

import { expect, test } from "@playwright/test";
import { createFrameReader } from "../../web/sdk/src/stream/frames";

function read(frames: [frame: object, event?: string][]) {
  const facts = { numbers: {} };
  const pieces = [];
  const readFrame = createFrameReader(facts, (text) => pieces.push(text));
  for (const [frame, event] of frames) readFrame(JSON.stringify(frame), event);
  return { pieces, ...facts };
}

const gradio = (msg, data?, success = true): [object] => [
  { msg, event_id: data ? "e1" : null, output: data && { data }, success },
];
const conversation = (...texts) =>
  texts.map((text, index) => ({
    role: index % 2 ? "assistant" : "user",
    content: [{ text, type: "text" }],
  }));

test("of a conversation and its changes, only the new reply is output", () => {
  const history = ["Hello", "Good morning", "Why?"];
  expect(
    read([
      gradio("estimation"),
      gradio("process_starts"),
      gradio("heartbeat"),
      gradio("process_generating", [null, conversation(...history)]),
      gradio("process_generating", [null, conversation(...history, "Air ")]),
      gradio("process_generating", [[], [["append", [3, "content", 0, "text"], "scatters"]]]),
      gradio("process_completed", [null, conversation(...history, "Air scatters")]),
      gradio("close_stream"),
    ]),
  ).toMatchObject({ pieces: ["Air ", "scatters"], isFinished: true });
});

test("a Gradio function that does not stream gives its reply at the end", () => {
  const data = [conversation("Why?", "Air scatters")];
  expect(read([gradio("process_completed", data)]).pieces).toEqual(["Air scatters"]);
  expect(read([gradio("process_completed", [{ __type__: "update" }])]).pieces).toEqual([]);
});

test("a Gradio function that raises is an error", () => {
  expect(read([gradio("process_completed", [], false)])).toMatchObject({ failure: "error" });
});

test("a reply that is sent again, whole or as it grows, counts once", () => {
  const type = "assistant_message";
  expect(
    read([
      [{ interaction: "Why?", thread_id: "t1" }, "first_interaction"],
      [{ type, name: "Assistant", output: "Air " }, "stream_start"],
      [{ token: "scatters" }, "stream_token"],
      [{ token: "Air scatters light", isSequence: true }, "stream_token"],
      [{ type, name: "Assistant", output: "Air scatters light" }, "new_message"],
      [{}, "task_end"],
    ]),
  ).toMatchObject({ pieces: ["Air ", "scatters", " light"], isFinished: true });
});
