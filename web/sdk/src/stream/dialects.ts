import type { StreamFacts } from "./facts";

// biome-ignore lint/suspicious/noExplicitAny: frames are foreign JSON, read by optional chaining.
export type Json = any;

/** Where a dialect puts what it finds. Empty and missing values are ignored. */
export interface Sink {
  answer(text: unknown): void;
  reasoning(text: unknown): void;
  /** A tool call or audio. */
  payload(value: unknown): void;
}

type Read = (frame: Json, facts: StreamFacts, sink: Sink) => void;

function setUsage(facts: StreamFacts, ...counts: unknown[]): void {
  ["input", "cached", "output", "reasoning"].forEach((name, index) => {
    const count = counts[index];
    if (Number.isFinite(count)) facts.measures[`tokens.${name}`] = count as number;
  });
}

function setEngine(facts: StreamFacts, queue: number | undefined, prefill: number): void {
  if (prefill > 0) facts.engine = { queue: Number.isFinite(queue) ? queue : undefined, prefill };
}

const openai: Read = (frame, facts, sink) => {
  // Further choices are other candidates, which would garble the text of the first.
  const choice = frame.choices.find((one: Json) => !one.index) ?? {};
  const delta = choice.delta ?? choice.message ?? {};
  const detail = delta.reasoning_details?.[0];
  const call = delta.tool_calls?.[0]?.function ?? delta.function_call;
  sink.reasoning(delta.reasoning || delta.reasoning_content || detail?.text || detail?.summary);
  sink.payload(call?.name || call?.arguments || delta.audio?.data || delta.audio?.transcript);
  sink.answer(delta.content || delta.refusal || choice.text);
  if (choice.finish_reason) facts.isFinished = true;
  if (frame.x_groq?.error || /^(error|insufficient)/.test(choice.finish_reason)) {
    facts.failure = "error";
  }

  const { metrics, timings } = frame;
  const usage = frame.usage ?? frame.x_groq?.usage;
  if (timings) {
    setUsage(
      facts,
      timings.prompt_n + (timings.cache_n ?? 0),
      timings.cache_n,
      timings.predicted_n,
    );
    setEngine(facts, undefined, timings.prompt_ms);
  }
  if (usage) {
    const cached = usage.prompt_tokens_details?.cached_tokens ?? usage.prompt_cache_hit_tokens;
    const reasoning = usage.completion_tokens_details?.reasoning_tokens;
    setUsage(facts, usage.prompt_tokens, cached, usage.completion_tokens, reasoning);
    setEngine(facts, usage.queue_time * 1000, usage.prompt_time * 1000);
  }
  setEngine(facts, metrics?.queue_time_ms, metrics?.time_to_first_token_ms);
};

const responses: Read = ({ type, delta, response }, facts, sink) => {
  if (/reasoning.*delta$/.test(type)) sink.reasoning(delta);
  else if (/^response.*(text|refusal)\.delta$/.test(type)) sink.answer(delta);
  else if (/^(response|session\.output).*delta$/.test(type)) sink.payload(delta);

  if (/^response\.(completed|incomplete|failed|done)$/.test(type)) {
    facts.isFinished = facts.isOver = true;
    if (type === "response.failed" || response?.status === "failed") facts.failure = "error";
    if (response?.status === "cancelled") facts.failure = "cancelled";
    const usage = response?.usage ?? {};
    const cached = (usage.input_tokens_details ?? usage.input_token_details)?.cached_tokens;
    const reasoning = usage.output_tokens_details?.reasoning_tokens;
    setUsage(facts, usage.input_tokens, cached, usage.output_tokens, reasoning);
  }
};

const anthropic: Read = ({ type, delta, message, usage = message?.usage }, facts, sink) => {
  sink.reasoning(delta?.thinking);
  sink.payload(delta?.partial_json);
  sink.answer(delta?.text);
  if (type === "message_stop") facts.isFinished = facts.isOver = true;
  if (usage) {
    // Anthropic's input count leaves out what was read from the cache or written to it.
    const cached = usage.cache_read_input_tokens ?? facts.measures["tokens.cached"];
    const input =
      (usage.input_tokens ?? Number.NaN) + (cached ?? 0) + (usage.cache_creation_input_tokens ?? 0);
    // The opening count of output tokens is a placeholder.
    const output = message ? undefined : usage.output_tokens;
    setUsage(facts, input, cached, output, usage.output_tokens_details?.thinking_tokens);
  }
};

const gemini: Read = ({ candidates, promptFeedback, usageMetadata: usage }, facts, sink) => {
  for (const part of candidates?.[0]?.content?.parts ?? []) {
    (part.thought ? sink.reasoning : sink.answer)(part.text);
    sink.payload(part.functionCall || part.inlineData?.data);
  }
  if (candidates?.[0]?.finishReason) facts.isFinished = true;
  if (promptFeedback?.blockReason) facts.failure = "error";
  if (usage) {
    const thoughts = usage.thoughtsTokenCount;
    const output = usage.candidatesTokenCount + (thoughts ?? 0);
    setUsage(facts, usage.promptTokenCount, usage.cachedContentTokenCount, output, thoughts);
  }
};

const interactions: Read = ({ event_type: type, delta }, facts, sink) => {
  if (delta?.type === "text") sink.answer(delta.text);
  if (delta?.type === "thought_summary") sink.reasoning(delta.content);
  sink.payload(delta?.arguments || (delta?.type === "audio" && delta.data));
  if (type === "interaction.completed") facts.isFinished = facts.isOver = true;
};

const ollama: Read = (frame, facts, sink) => {
  const message = frame.message ?? frame;
  sink.reasoning(message.thinking);
  sink.payload(message.tool_calls?.length);
  sink.answer(message.content ?? frame.response);
  if (frame.done) {
    facts.isFinished = facts.isOver = true;
    setUsage(facts, frame.prompt_eval_count, undefined, frame.eval_count);
    // In nanoseconds. Loading the model and waiting for a slot are what the total has left.
    const prefill = frame.prompt_eval_duration / 1e6;
    setEngine(facts, (frame.total_duration - frame.eval_duration) / 1e6 - prefill, prefill);
  }
};

const vercel: Read = (frame, facts, sink) => {
  const { type, delta = frame.text ?? frame.textDelta } = frame;
  if (type === "text-delta") sink.answer(delta);
  if (type === "reasoning-delta") sink.reasoning(delta);
  sink.payload(frame.inputTextDelta || /^tool-input-(start|available)/.test(type));
  if (type === "finish") facts.isFinished = true;
  if (type === "abort") facts.failure = "cancelled";
};

const dify: Read = ({ event, data, metadata, ...frame }, facts, sink) => {
  if (/^(agent_)?message$|^text_chunk/.test(event)) sink.answer(frame.answer ?? data?.text);
  sink.payload(frame.thought || frame.tool || frame.audio);
  if (/^(message_end|workflow_finished)/.test(event)) {
    facts.isFinished = true;
    if (data?.status === "failed") facts.failure = "error";
    setUsage(facts, metadata?.usage?.prompt_tokens, undefined, metadata?.usage?.completion_tokens);
  }
};

const hasType = (pattern: RegExp) => (frame: Json) => pattern.test(frame.type);

export const DIALECTS: [name: string, owns: (frame: Json) => unknown, read: Read][] = [
  ["openai", (frame) => Array.isArray(frame.choices), openai],
  ["openai_responses", hasType(/^(response|session|conversation|input_audio_buffer)\./), responses],
  ["anthropic", (frame) => /^content_block_/.test(frame.type) || frame.message?.usage, anthropic],
  ["gemini", (frame) => frame.candidates || frame.usageMetadata || frame.promptFeedback, gemini],
  ["gemini_interactions", (frame) => /^(interaction|step)\./.test(frame.event_type), interactions],
  ["ollama", (frame) => frame.created_at && "done" in frame, ollama],
  ["vercel", hasType(/^(start-step|(text|reasoning|tool-input)-(start|delta|available))$/), vercel],
  ["dify", (frame) => frame.event && frame.task_id, dify],
];
