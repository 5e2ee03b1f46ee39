/** How much text two strings must share, and how far into a known dialect the page may begin. */
const PROBE = 24;

/** A piece of the answer: where its letters start and end among all received, and when it came. */
export type Piece = [start: number, end: number, arrivedAt: number];

/** Letters, digits and emoji survive Markdown, typography and line breaking. Little else does. */
export const lettersOf = (text: string | null): string =>
  (text ?? "").toLowerCase().replace(/[^\p{L}\p{N}\p{So}]|[■-◿▀-▟]/gu, "");

/** This runs in every frame, where plain loops cost a fraction of what spreading does. */
export function changedNodes(records: MutationRecord[]): Node[] {
  const nodes: Node[] = [];
  for (const record of records) {
    const { addedNodes } = record;
    const count = addedNodes.length;
    if (!count && record.type === "characterData") nodes.push(record.target);
    for (let index = 0; index < count; index++) nodes.push(addedNodes[index] as Node);
  }
  return nodes;
}

const textsIn = (node: Node): Text[] =>
  node instanceof Text
    ? [node]
    : [...((node as Element).shadowRoot?.childNodes ?? []), ...node.childNodes].flatMap(textsIn);

/** Calls `onText` for each new text in `records`, with the piece that it begins with, if any. */
export function findReply(
  records: MutationRecord[],
  received: string,
  pieces: Piece[],
  isKnown: boolean | undefined,
  prompt: string,
  onText: (node: Text, piece?: Piece) => void,
): void {
  // Replacing innerHTML adds the history and the placeholder again, and neither is news.
  const removed = records
    .flatMap((record) => [
      record.oldValue,
      ...[...record.removedNodes].flatMap(textsIn).map((node) => node.data),
    ])
    .map(lettersOf);

  // In an unknown dialect, any piece may be the reply's first.
  const pieceAt = (letters: string) =>
    pieces.find(
      ([start, end]) =>
        letters &&
        received.startsWith(letters.slice(0, PROBE), start) &&
        (!start || ((!isKnown || start < PROBE) && letters.length >= Math.min(4, end - start))),
    );

  for (const node of new Set(changedNodes(records).flatMap(textsIn))) {
    const letters = lettersOf(node.data);
    const twin = removed.indexOf(letters);
    if (twin >= 0) removed[twin] = "";
    // Some apps paint the person's message only once the reply has begun.
    const isLateEcho =
      letters === lettersOf(prompt) && `${document.body.textContent}`.split(prompt).length < 3;
    if (twin >= 0 || !letters || isLateEcho) continue;

    // The reply may fill the node, follow what the node held before, or follow a speaker's name.
    const before = removed.find((old) => old && letters.startsWith(old));
    const afterName = lettersOf(node.data.replace(/^.*[:：]/s, ""));
    onText(node, pieceAt(letters) ?? pieceAt(letters.slice(before?.length)) ?? pieceAt(afterName));
  }
}
