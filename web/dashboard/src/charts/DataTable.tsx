import { type ReactNode, useState } from "react";
import { CsvButton } from "../csv/CsvButton";
import type { CsvRow } from "../csv/toCsv";
import "./charts.css";

interface Props {
  label: string;
  rows: () => CsvRow[];
  children: ReactNode;
}

/** A chart's text alternative. Its rows exist only while it is open. */
export function DataTable({ label, rows, children }: Props) {
  const [open, setOpen] = useState(false);
  return (
    <details className="data-table" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        Show as a table<span className="unseen">: {label}</span>
      </summary>
      {open && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it.
        <section className="scrolls" aria-label={label} tabIndex={0}>
          <table className="ruled">{children}</table>
        </section>
      )}
      {open && <CsvButton label={label} rows={rows} />}
    </details>
  );
}
