/** Content that must never be stored or logged. */
export const marks = { prompt: "MARKED-PROMPT", reply: "MARKED-REPLY", key: "MARKED-KEY" };
