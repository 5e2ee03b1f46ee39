// What fetch and XMLHttpRequest share: telling a chat request, and reading a response's headers.

import { now } from "../host";
import { type BodyParser, createBodyParser } from "../stream/parser";
import { readServerTiming } from "../stream/server-timing";
import type { BeginTurn } from "../turn/tracker";
import type { Turn } from "../turn/turn";
import { holdsPrompt } from "./gestures";

/** Applied to the URL and the body together. */
const CHAT_REQUEST = /"stream": ?true|"messages"|^[^ ?]*\/(chat|completions)[ ?]/;
const STREAM_TYPE = /event-stream|ndjson|jsonl/;
/** Types that a stream may hide behind. Pages, server components and media are not among them. */
const LOOSE_TYPE = /^$|plain|json/;
const SEARCHED_CHARS = 4000;

export const NOT_STREAMED = "not streamed; see watch";

export function beginRequest(
  beginTurn: BeginTurn,
  address: unknown,
  method = "get",
  body?: unknown,
) {
  const url = new URL(`${address}`, document.baseURI).href;
  const isPost = /post/i.test(method);
  // Making text of an upload would take long, and would show nothing.
  const text = typeof body === "string" ? body : "";
  const turn = beginTurn(url, isPost, isPost && CHAT_REQUEST.test(`${url} ${text}`));
  // A prompt is near the end of a long body, after the history.
  if (turn && isPost && holdsPrompt(turn.gesture, text.slice(-SEARCHED_CHARS))) {
    turn.gesture.promptSentAt ??= turn.requestedAt;
  }
  return turn;
}

/** Returns a parser for the body, unless the response already settles the matter. */
export function readHeaders(
  turn: Turn,
  status: number,
  header: (name: string) => string | null,
): BodyParser | undefined {
  const type = header("content-type") ?? "";
  const isStream = STREAM_TYPE.test(type);
  turn.isReply ||= isStream;
  turn.readAt = turn.freeUntil(now());
  turn.ownLabels.status = status;
  readServerTiming(header("server-timing") ?? "", turn.facts);

  if (status >= 400) {
    turn.endAs("error");
  } else if (
    status === 204 ||
    (!turn.isReply && (!LOOSE_TYPE.test(type) || header("content-length")))
  ) {
    turn.giveUp(NOT_STREAMED);
  } else {
    turn.isLikely ||= isStream && turn.sendsData && !!turn.gesture.typed;
    // A reply that comes whole needs no end marker.
    turn.isWhole = !isStream && /json/.test(type);
    return createBodyParser(type, turn.facts, turn.readFrame, turn.onOutput);
  }
}
