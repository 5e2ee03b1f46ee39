import type { ReactNode } from "react";
import "./Empty.css";

interface Props {
  title: string;
  isWholePage?: boolean;
  children: ReactNode;
}

/** Stands in for a page's content, and says what to do next. */
export function Empty({ title, isWholePage = false, children }: Props) {
  const Heading = isWholePage ? "h1" : "h2";
  return (
    <section className="empty">
      <Heading>{title}</Heading>
      {children}
    </section>
  );
}
