import type { Gesture } from "../capture/gestures";
import { createPaintClock, isShown, observeMutations } from "./paint";

const ELEMENTS_CHECKED = 16;

/** Times the first painted change of any kind. `isWanted` lets the watch end without a timer. */
export function watchFeedback(gesture: Gesture, isWanted: () => unknown): void {
  const changed: Element[] = [];
  const requestPaint = createPaintClock((time) => {
    if (changed.splice(0).some(isShown)) gesture.feedbackAt = time;
  });
  const onMutations = (records: MutationRecord[]) => {
    if (gesture.feedbackAt || !isWanted()) return observer.disconnect();
    // Observing from a frame's start cannot raise a ResizeObserver loop error in the app.
    if (!changed[0]) requestAnimationFrame(() => requestPaint());
    for (const { addedNodes, target } of records) {
      const element = [addedNodes[0], target, target.parentElement].find(
        (node) => node instanceof Element,
      );
      if (element && !changed[ELEMENTS_CHECKED]) changed.push(element);
    }
  };
  const observer = observeMutations(gesture, onMutations, ["class", "style", "hidden"]);
}
