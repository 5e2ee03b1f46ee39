import { element } from "./page";

/** As much Markdown as the simulated model writes: paragraphs, lists, bold and code. */
export function renderMarkdown(text: string): HTMLElement[] {
  return text.split("\n\n").map((block) => {
    if (!block.startsWith("- ")) return element("p", ...renderInline(block));
    const items = block.split("\n").map((line) => element("li", ...renderInline(line.slice(2))));
    return element("ul", ...items);
  });
}

function renderInline(text: string): (HTMLElement | string)[] {
  return text.split(/(\*\*[^*]+(?:\*\*)?|`[^`]+`?)/).map((part) => {
    if (part.startsWith("**")) return element("strong", part.replaceAll("*", ""));
    return part.startsWith("`") ? element("code", part.replaceAll("`", "")) : part;
  });
}
