// Reports queue and prefill to the page in an SSE comment.

import { createModel, serve, streamReply } from "./chat.js";

const model = createModel();
const outputs = new Set(["text-delta", "reasoning-delta", "tool-input-delta", "tool-call"]);

serve((request, response) => {
  const arrived = performance.now();
  let modelCalled = arrived;
  let hasReported = false;
  return streamReply(request, response, {
    model,
    // This runs before every attempt, so a retry's wait counts as queue.
    onLanguageModelCallStart() {
      modelCalled = performance.now();
    },
    onChunk({ chunk }) {
      if (hasReported || !outputs.has(chunk.type)) return;
      hasReported = true;
      const queue = (modelCalled - arrived).toFixed(1);
      const prefill = (performance.now() - modelCalled).toFixed(1);
      response.write(`: server-timing queue;dur=${queue}, prefill;dur=${prefill}\n\n`);
    },
  });
});
