export interface WarmUpOptions {
  /** As in your own requests, since browsers keep connections with and without cookies apart. */
  credentials?: RequestCredentials;
  /** The least time between two warm-ups. Default: 30000. */
  everyMs?: number;
}

/**
 * Opens the connection to the origin of `url` while the user is still typing, with a HEAD request
 * whose answer does not matter. Returns a function that stops it.
 */
export function warmUpOnFocus(
  input: Element,
  url: string | URL,
  { credentials = "same-origin", everyMs = 30_000 }: WarmUpOptions = {},
): () => void {
  let warmUntil = 0;
  const warmUp = () => {
    if (performance.now() < warmUntil) return;
    warmUntil = performance.now() + everyMs;
    // Browsers may ignore a preconnect hint, and soon close a connection that was never used.
    fetch(url, { method: "HEAD", mode: "no-cors", cache: "no-store", credentials }).catch(() => {});
  };
  // A box that keeps the focus between messages needs the connection again at the next key.
  const events = ["focusin", "input"];
  for (const event of events) input.addEventListener(event, warmUp);
  if (input.contains(document.activeElement)) warmUp();
  return () => {
    for (const event of events) input.removeEventListener(event, warmUp);
  };
}
