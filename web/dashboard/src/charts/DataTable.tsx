import { type ReactNode, useState } from "react";
import "./charts.css";

/** A chart's text alternative. Its rows exist only while it is open. */
export function DataTable({ label, children }: { label: string; children: ReactNode }) {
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
    </details>
  );
}
