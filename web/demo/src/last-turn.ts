import type { Glass, Options, TurnReport } from "tokenglass";
import { byId, showLastTurn } from "./page";

declare const tokenglass: Glass & { init(options: Options): Glass };

/** Shows each measured turn beside the chat. Measuring needs none of this. */
export function showTurns(): void {
  byId("felt-slow").addEventListener("click", () => tokenglass.feltSlow());

  const onTurn = ({ id, marks, dimensions }: TurnReport): void => {
    showLastTurn({
      ms: marks.visible,
      meaning: marks.visible
        ? "from your key press to the first painted word"
        : "no word was painted in view",
      href: `/turns/${id}`,
      feltSlow: !!dimensions.felt_slow,
    });
  };
  tokenglass.init({ onTurn });
}
