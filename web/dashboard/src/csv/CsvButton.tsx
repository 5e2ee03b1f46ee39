import { use } from "react";
import { t } from "../language/translate";
import { useScope } from "../scope/scope";
import { SourceContext } from "./source";
import { type CsvRow, toCsv } from "./toCsv";
import "./CsvButton.css";

interface Props {
  /** Names the table, for the file and for a screen reader. */
  label: string;
  /** Called on a click. Figures are unrounded, in the catalogue's units. */
  rows: () => CsvRow[];
}

/** Saves a table. Its name and every row say which source it is from, so a label cannot get lost. */
export function CsvButton({ label, rows }: Props) {
  const { source: inAddress = "user" } = useScope();
  const source = use(SourceContext) ?? inAddress;

  function save() {
    const csv = toCsv(rows().map((row) => ({ source, ...row })));
    const link = document.createElement("a");
    link.href = URL.createObjectURL(new Blob([csv], { type: "text/csv" }));
    link.download = `${slug(`tokenglass ${source} ${label}`)}.csv`;
    link.click();
    URL.revokeObjectURL(link.href);
  }

  return (
    <button
      type="button"
      className="csv-button"
      aria-label={t("Save as CSV: {table}", { table: label })}
      onClick={save}
    >
      <span aria-hidden="true">↓</span> CSV
    </button>
  );
}

const slug = (text: string) => text.toLowerCase().replaceAll(/[^\p{L}\p{N}]+/gu, "-");
