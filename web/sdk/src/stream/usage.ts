import type { Measures } from "../types";

/** The vendors' and the backend's numbers under catalogue names. A sum with an unknown is NaN. */
export function readUsage(numbers: Record<string, number>): [Measures, isEngine: boolean] {
  /** The first of the alternatives that is a number. */
  const first = (...values: (number | undefined)[]) =>
    values.find((n) => (n as number) >= 0) ?? Number.NaN;
  const named = (pattern: RegExp) =>
    first(numbers[Object.keys(numbers).find((key) => pattern.test(key)) ?? ""]);

  // Anthropic and llama.cpp leave the cache out of the input, and Gemini thoughts out of the output.
  const uncached = named(/^(input_tokens|prompt_n)$/);
  const cacheApart = first(named(/^cache_(read|n)/), 0) + first(named(/^cache_creation/), 0);
  const thoughts = named(/^thoughts/);
  const input = first(named(/^prompt_?(tokens$|tokenc|eval_c)/i), uncached + cacheApart);
  const output = named(/^(completion_tokens|output_tokens|candidatesT|eval_c|predicted_n)/);
  const reasoning = first(named(/^(reason|think)ing_tokens/), thoughts);
  // xAI leaves reasoning out of the output too, which its total gives away.
  const isApart = input + output + reasoning === numbers.total_tokens;

  // Groq counts in seconds, and Ollama in nanoseconds.
  const ollamaPrefill = named(/prompt_eval_d/) / 1e6;
  const ollamaQueue = (named(/^total_d/) - named(/^eval_d/)) / 1e6 - ollamaPrefill;
  const enginePrefill = first(
    named(/first_token_ms|prompt_ms/),
    named(/prompt_time/) * 1e3,
    ollamaPrefill,
  );
  const engineQueue = first(named(/queue_time_ms/), named(/queue_time/) * 1e3, ollamaQueue);

  // What the backend took for prefill holds the engine's own queue too.
  const [backendQueue, backendPrefill] = [named(/;queue/), named(/;prefill/)];
  const innerQueue = first(backendPrefill - enginePrefill, engineQueue);
  const measures = {
    "tokens.input": input,
    "tokens.cached": named(/^cache(d|_read|_n)|cache_hit/),
    "tokens.output": output + (isApart ? reasoning : first(thoughts, 0)),
    "tokens.reasoning": reasoning,
    "phase.queue": first(backendQueue + innerQueue, backendQueue, engineQueue),
    "phase.prefill": first(enginePrefill, backendPrefill),
  };
  return [measures, enginePrefill >= 0];
}
