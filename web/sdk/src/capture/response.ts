import { hook, now, peek } from "../host";
import type { BodyParser } from "../stream/parser";
import type { Turn } from "../turn/turn";
import { NOT_STREAMED } from "./http";

/**
 * Shows `turn` what the app reads from a response, as the app reads it.
 *
 * A clone would keep the connection open and buffer without bound, and a rebuilt Response would
 * lose its URL and type. So the app keeps the browser's own objects, with hooks on their methods.
 */
export function observeBody(
  response: Response,
  turn: Turn,
  parse: BodyParser,
  onFailure: () => void,
): void {
  const decoder = new TextDecoder();
  /** After a tee, the branch that is read first speaks for both. */
  let followed: ReadableStream | undefined;

  turn.isUnread = true;
  const onAsk = (): void => {
    turn.isUnread = false;
    turn.askedAt = now();
  };
  const onRead = ({ done, value }: ReadableStreamReadResult<BufferSource | string>): void => {
    // Decoding cannot wait for the batch, as the app may reuse or transfer its buffer.
    const text = typeof value === "object" ? decoder.decode(value, { stream: true }) : value;
    turn.timeRead(() => parse(done ? undefined : text));
    if (done) turn.endAs();
  };

  const observe = (stream: ReadableStream | null): void => {
    if (!stream) return;
    const isFollowed = () => {
      followed ??= stream;
      return followed === stream;
    };
    const hookCancel = (target: object, name: string): void =>
      hook(target, name, (cancel, reason) => {
        if (isFollowed()) turn.endAs("cancelled");
        return cancel(reason);
      });
    // Releasing a reader rejects its pending read, though the stream goes on.
    const onRejection = () => stream.locked && onFailure();
    /** A reader and an async iterator differ only in the names of their methods. */
    const hookReading = (opener: string | symbol, next: string, cancel: string): void =>
      hook(stream, opener, (open, options) => {
        const reader = open(options);
        if (!options?.preventCancel) hookCancel(reader, cancel);
        hook(reader, next, (read, ...args) => {
          if (!isFollowed()) return read(...args);
          onAsk();
          // An iterator lets go of the stream before it rejects.
          return peek(read(...args), onRead, next === "read" ? onRejection : onFailure);
        });
        return reader;
      });

    hookCancel(stream, "cancel");
    hookReading("getReader", "read", "cancel");
    for (const opener of ["values", Symbol.asyncIterator]) hookReading(opener, "next", "return");
    hook(stream, "tee", (tee) => {
      const branches = tee();
      branches.forEach(observe);
      return branches;
    });
    // Pipes read natively, past any hook, so they get a relay that reads only when they do.
    for (const name of ["pipeThrough", "pipeTo"] as const) {
      hook(stream, name, (pipe, target, options) => {
        // With preventCancel the app means to read on, which the relay's lock would prevent.
        if (options?.preventCancel) return pipe(target, options);
        // A decoder passes on the same text, so following its output saves the relay and decoding.
        if (target instanceof TextDecoderStream && !options && !followed) {
          observe(target.readable);
          return pipe(target);
        }
        return relay(stream)[name](target, options);
      });
    }
  };

  observe(response.body);
  hook(response, "clone", (clone) => {
    const { body } = response;
    const copy = clone();
    // Chromium gives the original a new body.
    if (response.body !== body) observe(response.body);
    return copy;
  });
  for (const name of ["text", "json"]) {
    const onWhole = (whole: string): void => {
      turn.timeRead(() => parse(name === "json" ? JSON.stringify(whole) : whole));
      onRead({ done: true, value: undefined });
    };
    hook(response, name, (readWhole) => {
      onAsk();
      if (turn.isReply) return peek(readWhole(), onWhole, onFailure);
      turn.giveUp(NOT_STREAMED);
      return readWhole();
    });
  }
}

function relay(source: ReadableStream): ReadableStream {
  const reader = source.getReader();
  const release = () => reader.releaseLock();
  return new ReadableStream(
    {
      pull: (controller) =>
        reader.read().then(({ done, value }) => {
          if (!done) return controller.enqueue(value);
          release();
          controller.close();
        }),
      cancel: (reason) => reader.cancel(reason).finally(release),
    },
    { highWaterMark: 0 },
  );
}
