import { hook, listen, safe } from "../host";
import { outcomeAtClose } from "../stream/facts";
import type { BeginTurn } from "../turn/tracker";

/** Measures each EventSource that opens after a key press or click. */
export function captureEventSource(beginTurn: BeginTurn): typeof EventSource {
  const follow = safe((source: EventSource) => {
    const turn = beginTurn(source.url);
    if (!turn) return;
    let lastEvent: Event | undefined;

    const onEvent = (event: MessageEvent): void => {
      const { type, data } = event;
      if (event === lastEvent) return;
      lastEvent = event;
      if (data !== undefined) turn.timeRead(() => turn.readFrame(data, type));
      // EventSource reports a clean end and a broken connection alike.
      else if (type === "error")
        turn.endAs(turn.outputReads[0] ? outcomeAtClose(turn.facts) : "error");
    };

    // Named events reach only those who ask for them, so the SDK asks for what the app does.
    const hear = (type: string) => listen(source, type, turn.signal, onEvent);
    ["message", "error"].forEach(hear);
    hook(source, "addEventListener", (add, type, listener, options) => {
      if (options?.signal !== turn.signal) hear(type);
      return add(type, listener, options);
    });
    hook(source, "close", (close) => {
      // Closing in answer to an event is how apps finish; closing at another time is giving up.
      turn.endAs(lastEvent?.eventPhase ? "ok" : "cancelled");
      return close();
    });
  });

  return new Proxy(EventSource, {
    construct(...args) {
      const source = Reflect.construct(...args);
      follow(source);
      return source;
    },
  });
}
