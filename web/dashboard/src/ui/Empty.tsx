import type { ReactNode } from "react";
import "./Empty.css";

/** Stands in for a page's content, and says what to do next. */
export function Empty({ title, children }: { title: string; children: ReactNode }) {
  return (
    <section className="empty">
      <h2>{title}</h2>
      {children}
    </section>
  );
}
