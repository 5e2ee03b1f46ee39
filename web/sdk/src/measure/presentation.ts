import { onAbort } from "../host";
import type { Turn } from "../turn/turn";

/**
 * Learns when the frame in progress reaches the screen, which on a rich page is a frame or two after
 * its layout. Element Timing tells that only of new text, so a blank is drawn with the frame.
 */
export function timePresentation(turn: Turn): void {
  const marker = document.createElement("i");
  const cleanUp = (): void => {
    observer.disconnect();
    marker.remove();
  };
  const observer = new PerformanceObserver((list) => {
    for (const entry of list.getEntries()) {
      if ((entry as { element?: Element }).element !== marker) continue;
      turn.presentedAt = entry.startTime;
      cleanUp();
    }
  });
  observer.observe({ type: "element" });
  onAbort(turn.signal, cleanUp);
  marker.setAttribute("elementtiming", "tokenglass");
  marker.style.cssText = "position:fixed;top:0";
  marker.append("\xa0");
  document.documentElement.append(marker);
}
