import { hook, peek } from "../host";

export interface BodyListener {
  /** The app has asked for more. */
  onAsk(): void;
  /** Gets nothing at the end. A body that the app reads whole comes as one string. */
  onChunk(chunk?: BufferSource | string): void;
  onFailure(): void;
  onCancel(): void;
}

/**
 * Shows `listener` what the app reads from a response, as the app reads it.
 *
 * A clone would keep the connection open and buffer without bound, and a rebuilt Response would
 * lose its URL and type. So the app keeps the browser's own objects, with hooks on their methods.
 */
export function observeBody(response: Response, listener: BodyListener): void {
  const { onAsk, onChunk, onFailure, onCancel } = listener;
  /** After a tee, the branch that is read first speaks for both. */
  let followed: ReadableStream | undefined;

  const observe = (stream: ReadableStream | null): void => {
    if (!stream) return;
    const isFollowed = () => {
      followed ??= stream;
      return followed === stream;
    };
    const reportCancel = (cancel: (reason: unknown) => unknown, reason: unknown) => {
      if (isFollowed()) onCancel();
      return cancel(reason);
    };

    hook(stream, "cancel", reportCancel);
    hook(stream, "tee", (tee) => {
      const branches = tee();
      branches.forEach(observe);
      return branches;
    });
    hook(stream, "getReader", (getReader, options) => {
      const reader = getReader(options);
      hook(reader, "cancel", reportCancel);
      hook(reader, "read", (read, ...args) => {
        if (!isFollowed()) return read(...args);
        onAsk();
        return peek<ReadableStreamReadResult<BufferSource>>(
          read(...args),
          (result) => onChunk(result.done ? undefined : result.value),
          // Releasing a reader rejects its pending read, though the stream goes on.
          () => stream.locked && onFailure(),
        );
      });
      return reader;
    });
    // These read natively, past any hook, so they get a relay that reads only when they do.
    for (const name of ["pipeThrough", "pipeTo", "values", Symbol.asyncIterator]) {
      hook(stream, name, (original, ...args) =>
        // With preventCancel the app means to read on, which the relay's lock would prevent.
        args.at(-1)?.preventCancel
          ? original(...args)
          : relay(stream)[name as "tee"](...(args as [])),
      );
    }
  };

  observe(response.body);
  // Cloning gives the original a new body.
  hook(response, "clone", (clone) => {
    const copy = clone();
    observe(response.body);
    return copy;
  });
  for (const name of ["text", "json"]) {
    const onWhole = (whole: unknown) => {
      onChunk(typeof whole === "string" ? whole : JSON.stringify(whole));
      onChunk();
    };
    hook(response, name, (readWhole) => peek(readWhole(), onWhole, onFailure));
  }
}

function relay(source: ReadableStream): ReadableStream {
  const reader = source.getReader();
  return new ReadableStream(
    {
      pull: (controller) =>
        reader
          .read()
          .then(({ done, value }) => (done ? controller.close() : controller.enqueue(value))),
      cancel: (reason) => reader.cancel(reason),
    },
    { highWaterMark: 0 },
  );
}
