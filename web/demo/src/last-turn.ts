import type { Glass, Options, TurnReport } from "tokenglass";
import { byId } from "./page";

declare const tokenglass: Glass & { init(options: Options): Glass };

/** Shows each measured turn beside the chat. Measuring needs none of this. */
export function showTurns(): void {
  const feltSlow = byId<HTMLButtonElement>("felt-slow");
  feltSlow.addEventListener("click", () => tokenglass.feltSlow());

  const onTurn = ({ id, marks, dimensions }: TurnReport): void => {
    const { visible } = marks;
    byId("wait").textContent = visible ? `${Math.round(visible).toLocaleString("en")} ms` : "–";
    byId("wait-meaning").textContent = visible
      ? "from your key press to the first painted word"
      : "no word was painted in view";
    byId<HTMLAnchorElement>("turn-link").href = `/turns/${id}`;
    feltSlow.disabled = !!dimensions.felt_slow;
    feltSlow.textContent = dimensions.felt_slow ? "Marked as slow" : "That felt slow";
    byId("last-turn").hidden = false;
  };
  tokenglass.init({ onTurn });
}
