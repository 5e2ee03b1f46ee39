import { hook, listen } from "../host";
import type { BeginTurn } from "../turn/tracker";

/** Measures an EventSource that opens after a key press or click. */
export function followEventSource(source: EventSource, beginTurn: BeginTurn): void {
  const turn = beginTurn(source.url);
  if (!turn) return;
  let lastEvent: Event | undefined;

  const onEvent = (event: MessageEvent): void => {
    const { type, data } = event;
    if (event === lastEvent) return;
    lastEvent = event;
    if (data !== undefined) turn.timeRead(() => turn.readFrame(data, type));
    // EventSource reports a clean end and a broken connection alike.
    else if (type === "error") turn.endAs(turn.outputReads[0] ? undefined : "broken");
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
}
