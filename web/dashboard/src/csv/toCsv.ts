/** Cells by column name. What is unknown is `null` or `undefined`, and gives an empty cell. */
export type CsvRow = Record<string, string | number | boolean | null | undefined>;

/** Without it, Excel reads the file in a legacy encoding. */
const BYTE_ORDER_MARK = "\ufeff";
const FORMULA = /^(\s*[=+\-@＝＋－＠]|[\t\r\n])/;

/** RFC 4180. The columns are those of all rows, in the order in which they first occur. */
export function toCsv(rows: CsvRow[]): string {
  const columns = [...new Set(rows.flatMap(Object.keys))];
  const lines = [columns, ...rows.map((row) => columns.map((column) => row[column]))];
  return BYTE_ORDER_MARK + lines.map((cells) => `${cells.map(toCell).join(",")}\r\n`).join("");
}

function toCell(value: CsvRow[string]): string {
  if (typeof value === "number") {
    // Twelve digits drop only the noise of floating point.
    if (!Number.isFinite(value)) return "";
    return String(Number.isInteger(value) ? value : Number(value.toPrecision(12)));
  }
  const text = String(value ?? "");
  const inert = FORMULA.test(text) ? `'${text}` : text;
  return /[",;\t\r\n]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}
