import { createSender } from "./beacon";
import { followEventSource } from "./capture/event-source";
import { captureFetch } from "./capture/fetch";
import { followWebSocket } from "./capture/web-socket";
import { followXhr } from "./capture/xhr";
import { onAbort, safe, setDebugging } from "./host";
import { manualTurn } from "./turn/manual";
import { type BeginTurn, createTracker } from "./turn/tracker";
import type { Glass, Options } from "./types";

type Follow = (instance: never, beginTurn: BeginTurn, signal: AbortSignal) => void;

/** Shared by every copy of the SDK on a page, so that no turn is measured twice. */
const RUNNING = Symbol.for("tokenglass");

export function start(options: Options): Glass {
  const page = window as unknown as Record<string | symbol, unknown>;
  const { endpoint = "", isolated } = options;
  if (!isolated) (page[RUNNING] as Glass | undefined)?.stop();
  setDebugging(options.debug);

  const controller = new AbortController();
  const { signal } = controller;
  const send = endpoint === false ? undefined : createSender(endpoint, () => glass.dropped++);
  const [beginTurn, setContext, feltSlow, isMeasuring] = createTracker(options, signal, send);

  const replace = (name: string, hooked: unknown): void => {
    const original = page[name];
    page[name] = hooked;
    onAbort(signal, () => {
      // A library that has wrapped it since keeps its wrapper, and the hook beneath lies idle.
      if (page[name] === hooked) page[name] = original;
    });
  };
  replace("fetch", captureFetch(beginTurn, options.trace));
  const followers: Record<string, Follow> = {
    EventSource: followEventSource,
    WebSocket: followWebSocket,
    XMLHttpRequest: followXhr,
  };
  for (const [name, follow] of Object.entries(followers)) {
    const construct = (...args: Parameters<typeof Reflect.construct>) => {
      const instance = Reflect.construct(...args) as never;
      safe(follow)(instance, beginTurn, signal);
      return instance;
    };
    replace(name, new Proxy(page[name] as () => void, { construct }));
  }

  const glass: Glass = {
    setContext: safe(setContext),
    startTurn: (own) => manualTurn(safe(beginTurn)(undefined, true, true, own)),
    feltSlow: () => !!safe(feltSlow)(),
    isMeasuring,
    dropped: 0,
    stop: () => controller.abort(),
  };
  if (!isolated) page[RUNNING] = glass;
  return glass;
}
