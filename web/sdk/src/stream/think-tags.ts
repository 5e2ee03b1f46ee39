import type { OnOutput } from "./facts";

/** Passes what comes before the answer as other output: blanks, and reasoning in think tags. */
export function skipLead(onOutput: OnOutput): OnOutput {
  let lead = "";
  let hasBegun = false;
  return (text) => {
    if (hasBegun) return onOutput(text);
    // Of an open tag's text only the end is kept, which may be half of the closing tag.
    lead = (lead + text)
      .replace(/^\s*(<think>.*?<\/think>\s*)?/s, "")
      .replace(/^(<think>).*(?=.{8})/s, "$1");
    hasBegun = !"<think>".startsWith(lead.slice(0, 7));
    onOutput(hasBegun ? lead : "");
  };
}
