// One turn under the Vercel AI SDK 6.

import { streamText } from "ai-6";
import { createOpenAICompatible } from "openai-compatible-2";
import { serveOneTurn, vendor } from "./backend.js";

const model = createOpenAICompatible(vendor)("simulated-chat");
await serveOneTurn((prompt) =>
  streamText({ model, prompt, experimental_telemetry: { isEnabled: true } }),
);
