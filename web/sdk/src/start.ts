import { createSender } from "./beacon";
import { captureEventSource } from "./capture/event-source";
import { captureFetch } from "./capture/fetch";
import { onAbort, safe, setDebugging } from "./host";
import { manualTurn } from "./turn/manual";
import { createTracker } from "./turn/tracker";
import type { Glass, Options } from "./types";

/** Shared by every copy of the SDK on a page, so that no turn is measured twice. */
const RUNNING = Symbol.for("tokenglass");

export function start(options: Options): Glass {
  const page = window as unknown as Record<string | symbol, unknown>;
  (page[RUNNING] as Glass | undefined)?.stop();
  setDebugging(options.debug);

  const controller = new AbortController();
  const send = createSender(options.endpoint ?? "", () => glass.dropped++);
  const [beginTurn, setContext, feltSlow] = createTracker(options, controller.signal, send);

  const replace = (name: string, hooked: unknown): void => {
    const original = page[name];
    page[name] = hooked;
    onAbort(controller.signal, () => {
      // A library that has wrapped it since keeps its wrapper, and the hook beneath lies idle.
      if (page[name] === hooked) page[name] = original;
    });
  };
  replace("fetch", captureFetch(beginTurn, options.trace));
  replace("EventSource", captureEventSource(beginTurn));

  const glass: Glass = {
    setContext: safe(setContext),
    startTurn: (own) => manualTurn(safe(beginTurn)(undefined, true, true, own)),
    feltSlow: () => !!safe(feltSlow)(),
    dropped: 0,
    stop: () => controller.abort(),
  };
  page[RUNNING] = glass;
  return glass;
}
