/** Query parameters. A list repeats its name, and `undefined` leaves it out. */
export type Params = Record<string, string | number | string[] | undefined>;

/** The query string, with its `?`, of `base` after each of `params` has replaced its namesake. */
export function toSearch(params: Params, base = ""): string {
  const search = new URLSearchParams(base);
  for (const [name, value] of Object.entries(params)) {
    search.delete(name);
    for (const item of [value ?? []].flat()) search.append(name, String(item));
  }
  // Colons are legal in a query, and `where=region:sg` is easier to read and to share.
  const text = search.toString().replaceAll("%3A", ":");
  return text && `?${text}`;
}
