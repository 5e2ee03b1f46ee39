import { hook, listen, safe } from "../host";
import type { BodyParser } from "../stream/parser";
import type { BeginTurn } from "../turn/tracker";
import type { Turn } from "../turn/turn";
import { beginRequest, readHeaders } from "./http";

/** Measures the text that an XMLHttpRequest receives. Its listeners come before the app's. */
export function followXhr(xhr: XMLHttpRequest, beginTurn: BeginTurn, signal: AbortSignal): void {
  let [method, url, traceparent] = ["", "", ""];
  let turn: Turn | undefined;
  let parse: BodyParser | undefined;
  let received = 0;

  hook(xhr, "open", (open, ...args) => {
    [method, url] = args;
    traceparent = "";
    return open(...args);
  });
  hook(xhr, "setRequestHeader", (set, name, value) => {
    if (/^traceparent$/i.test(name)) traceparent = value;
    return set(name, value);
  });
  hook(xhr, "send", (send, body) => {
    turn = safe(beginRequest)(beginTurn, url, method, body);
    parse = undefined;
    received = 0;
    if (turn) turn.facts.traceparent = traceparent || undefined;
    return send(body);
  });

  listen(xhr, "readystatechange", signal, () => {
    if (!turn) return;
    if (xhr.readyState === xhr.HEADERS_RECEIVED) {
      // Asking for a header that another origin hides would log an error.
      const all = xhr.getAllResponseHeaders();
      parse = readHeaders(
        turn,
        xhr.status,
        (name) => RegExp(`^${name}: (.*)`, "m").exec(all)?.[1] ?? null,
      );
      // Any response passes through this state, so only its pace shows that it is a stream.
      turn.needsRhythm = !turn.isReply;
    } else if (parse && !turn.isOver) {
      const isWholeJson = xhr.responseType === "json" && turn.isReply && xhr.response;
      const text = isWholeJson ? JSON.stringify(xhr.response) : xhr.response;
      if (typeof text !== "string" || text.length <= received) return;
      turn.timeRead(parse.bind(null, text.slice(received)));
      received = text.length;
    }
  });
  for (const type of ["load", "abort", "error", "timeout"]) {
    listen(xhr, type, signal, () => {
      if (parse) turn?.timeRead(parse);
      turn?.endAs(type === "load" ? undefined : type === "abort" ? "cancelled" : "broken");
    });
  }
}
