// One turn under the Vercel AI SDK 7.

import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { OpenTelemetry } from "@ai-sdk/otel";
import { registerTelemetry, streamText } from "ai";
import { serveOneTurn, vendor } from "./backend.js";

registerTelemetry(new OpenTelemetry());
const model = createOpenAICompatible(vendor)("simulated-chat");
await serveOneTurn((prompt) => streamText({ model, prompt }));
