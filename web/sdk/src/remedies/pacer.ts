export interface PacerOptions {
  /** The longest that text waits for a frame. Bursts are spread over this time. Default: 300. */
  maxLagMs?: number;
}

export interface Pacer {
  /** Takes the next piece of the reply. */
  push(piece: string): void;
  /** Shows all that is left, at once. Call it however the reply ends. */
  end(): void;
}

/** Above one refresh of a 30 Hz display. */
const SLOW_FRAME_MS = 36;
/** A slow render is followed by a rest this many times as long, in which the page responds. */
const REST_PER_COST = 2;
/** Half of a surrogate pair, or a joiner: the character goes on in the next piece. */
const UNFINISHED = /[\ud800-\udbff\u200d]$/;

/**
 * Paces one reply. `render` gets the text so far and the part that is new: for the first token at
 * once, then at most once a frame, and more seldom while rendering is slow.
 */
export function createPacer(
  render: (text: string, added: string) => void,
  { maxLagMs = 300 }: PacerOptions = {},
): Pacer {
  const segmenter = new Intl.Segmenter();
  let shown = "";
  let waiting = "";
  /** A later piece can still extend this character, as with the second half of a flag. */
  let lastCharacter = "";
  let pieces: { length: number; at: number }[] = [];
  let hasBegun = false;
  let frame: number | undefined;
  let renderedAt: number | undefined;
  let restUntil: number | undefined;

  function renderUpTo(length: number): void {
    const added = waiting.slice(0, length);
    if (!added) return;
    waiting = waiting.slice(length);
    shown += added;
    renderedAt = performance.now();
    render(shown, added);
  }

  /** Shows `length` more code units, rounded up to a whole character. */
  function show(length: number): void {
    const text = lastCharacter + waiting;
    const characters = segmenter.segment(text);
    let last = characters.containing(lastCharacter.length + length - 1);
    while (last && UNFINISHED.test(last.segment)) last = characters.containing(last.index - 1);
    if (!last || length <= 0) return;
    const count = last.index + last.segment.length - lastCharacter.length;
    lastCharacter = last.segment;
    renderUpTo(count);
  }

  function showAll(): void {
    pieces = [];
    show(waiting.length);
  }

  function onFrame(): void {
    const now = performance.now();
    // The time to the next frame includes layout, and a framework's deferred rendering.
    if (renderedAt !== undefined) {
      const cost = now - renderedAt;
      restUntil = cost > SLOW_FRAME_MS ? now + REST_PER_COST * cost : undefined;
      renderedAt = undefined;
    }
    const [oldest] = pieces;
    frame = oldest && requestAnimationFrame(onFrame);
    if (!oldest) return;

    if (restUntil === undefined) {
      // Each piece comes out evenly over the allowed lag.
      pieces = pieces.filter(({ at }) => now < at + maxLagMs);
      const held = pieces.reduce(
        (sum, { length, at }) => sum + length * (1 - (now - at) / maxLagMs),
        0,
      );
      show(waiting.length - Math.floor(held));
    } else if (now >= Math.min(restUntil, oldest.at + maxLagMs)) {
      showAll();
    }
  }

  // A hidden tab gets no frames.
  function onVisibilityChange(): void {
    if (document.hidden) showAll();
    renderedAt = undefined;
  }
  document.addEventListener("visibilitychange", onVisibilityChange);

  return {
    push(piece) {
      waiting += piece;
      frame ??= requestAnimationFrame(onFrame);
      if (hasBegun && !document.hidden) {
        pieces.push({ length: piece.length, at: performance.now() });
        return;
      }
      showAll();
      hasBegun ||= /\S/.test(shown);
    },
    end() {
      document.removeEventListener("visibilitychange", onVisibilityChange);
      if (frame !== undefined) cancelAnimationFrame(frame);
      frame = undefined;
      pieces = [];
      renderUpTo(waiting.length);
    },
  };
}
