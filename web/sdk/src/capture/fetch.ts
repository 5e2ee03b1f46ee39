import { listen, now, peek, randomHex, safe } from "../host";
import { outcomeAtClose } from "../stream/facts";
import { createBodyParser } from "../stream/parser";
import { readServerTiming } from "../stream/server-timing";
import { type BeginTurn, matches } from "../turn/tracker";
import type { Options } from "../types";
import { observeBody } from "./response";

/** Applied to the URL and the body together. */
const CHAT_REQUEST = /"stream": ?true|"messages"|^[^ ?]*\/(chat|completions)[ ?]/;
const STREAM_TYPE = /stream$|stream;|ndjson|jsonl/;
/** Types that a stream may hide behind. Pages, server components and media are not among them. */
const LOOSE_TYPE = /^$|plain|json/;
const NOT_STREAMED = "not streamed; see watch";

type FetchArguments = Parameters<typeof fetch>;

/** Measures the requests that may be turns. All others pass untouched. */
export function captureFetch(beginTurn: BeginTurn, trace: Options["trace"]): typeof fetch {
  const follow = safe((args: FetchArguments) => {
    const [input, init] = args;
    const request = input instanceof Request ? input : undefined;
    const sendsData = !/get/i.test(init?.method ?? request?.method ?? "get");
    const url = new URL(request?.url ?? `${input}`, document.baseURI).href;
    const turn = beginTurn(url, sendsData, sendsData && CHAT_REQUEST.test(`${url} ${init?.body}`));
    if (!turn) return;
    const { facts } = turn;

    const ownHeaders = () => new Headers(args[1]?.headers ?? request?.headers);
    const isTraced =
      trace === true ? turn.isLikely && url.startsWith(`${origin}/`) : trace && matches(trace, url);
    if (isTraced && !ownHeaders().has("traceparent")) {
      const traceparent = `00-${randomHex(32)}-${randomHex(16)}-01`;
      args[1] = { ...init, headers: [...ownHeaders(), ["traceparent", traceparent]] };
    }
    // Tracing libraries beneath this hook add their header later, so it is read late.
    const adoptTrace = () => {
      facts.traceparent ??= ownHeaders().get("traceparent");
    };

    const signal = init?.signal ?? request?.signal;
    const onFailure = (): void => {
      adoptTrace();
      if (!turn.endedAt) turn.brokeAt = now();
      turn.endAs(signal?.aborted ? "cancelled" : turn.outputReads[0] ? "truncated" : "error");
    };
    listen(signal, "abort", turn.signal, onFailure);

    const onResponse = (response: Response) => {
      const { headers } = response;
      const type = headers.get("content-type") ?? "";
      const isStream = STREAM_TYPE.test(type);
      const isReply = isStream || turn.isWatched;
      turn.readAt = now();
      turn.ownLabels.status = response.status;
      adoptTrace();
      readServerTiming(headers.get("server-timing") ?? "", facts);
      if (!response.ok) return turn.endAs("error");
      if (!isReply && (!LOOSE_TYPE.test(type) || headers.has("content-length"))) {
        return turn.giveUp(NOT_STREAMED);
      }
      turn.isLikely ||= isStream && sendsData && !!turn.gesture.typed;

      const parse = createBodyParser(type, facts, turn.readFrame, turn.onOutput);
      observeBody(response, {
        onAsk() {
          turn.askedAt = now();
        },
        onChunk(chunk) {
          if (typeof chunk === "string" && !isReply) return turn.giveUp(NOT_STREAMED);
          turn.timeRead(() => parse(chunk));
          if (chunk === undefined) turn.endAs(outcomeAtClose(facts));
        },
        onFailure,
        onCancel: () => turn.endAs("cancelled"),
      });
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
