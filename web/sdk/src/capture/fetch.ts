import { listen, peek, randomHex, safe } from "../host";
import { type BeginTurn, matches } from "../turn/tracker";
import type { Options } from "../types";
import { beginRequest, readHeaders } from "./http";
import { observeBody } from "./response";

type FetchArguments = Parameters<typeof fetch>;

/** Measures the requests that may be turns. All others pass untouched. */
export function captureFetch(beginTurn: BeginTurn, trace: Options["trace"]): typeof fetch {
  const follow = safe((args: FetchArguments) => {
    const [input, init] = args;
    const request = input instanceof Request ? input : undefined;
    const turn = beginRequest(
      beginTurn,
      request?.url ?? input,
      init?.method ?? request?.method,
      init?.body,
    );
    if (!turn) return;

    const ownHeaders = () => new Headers(args[1]?.headers ?? request?.headers);
    const isTraced =
      trace === true
        ? turn.isLikely && turn.url?.startsWith(`${origin}/`)
        : trace && matches(trace, turn.url);
    if (isTraced && !ownHeaders().has("traceparent")) {
      const traceparent = `00-${randomHex(32)}-${randomHex(16)}-01`;
      args[1] = { ...init, headers: [...ownHeaders(), ["traceparent", traceparent]] };
    }
    // Tracing libraries beneath this hook add their header later, so it is read late.
    const adoptTrace = () => {
      turn.facts.traceparent ??= ownHeaders().get("traceparent");
    };

    const signal = init?.signal ?? request?.signal;
    const onFailure = (): void => {
      adoptTrace();
      turn.endAs(
        signal?.aborted && signal.reason?.name !== "TimeoutError" ? "cancelled" : "broken",
      );
    };
    listen(signal, "abort", turn.signal, onFailure);

    const onResponse = (response: Response): void => {
      adoptTrace();
      const parse = readHeaders(turn, response.status, (name) => response.headers.get(name));
      if (parse) observeBody(response, turn, parse, onFailure);
    };
    return [onResponse, onFailure] as const;
  });

  return new Proxy(fetch, {
    apply(original, self, args: FetchArguments) {
      const listeners = follow(args);
      const response = original.apply(self, args);
      return listeners ? peek(response, ...listeners) : response;
    },
  });
}
