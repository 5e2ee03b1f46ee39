import { type ReactNode, useState } from "react";
import { CsvButton } from "../csv/CsvButton";
import type { CsvRow } from "../csv/toCsv";
import { t } from "../language/translate";
import { Table } from "../ui/Table";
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
        {t("Show as a table")}
        <span className="unseen">: {label}</span>
      </summary>
      {open && <Table label={label}>{children}</Table>}
      {open && <CsvButton label={label} rows={rows} />}
    </details>
  );
}
