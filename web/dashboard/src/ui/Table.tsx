import type { ReactNode } from "react";

interface Props {
  label: string;
  className?: string;
  children: ReactNode;
}

/** A ruled table that scrolls where it does not fit. */
export function Table({ label, className = "", children }: Props) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it.
    <div className="scrolls" tabIndex={0}>
      <table className={`ruled ${className}`} aria-label={label}>
        {children}
      </table>
    </div>
  );
}

/** The headings of columns of figures. */
export function NumberHeadings({ titles }: { titles: string[] }) {
  return titles.map((title) => (
    <th key={title} scope="col" className="number">
      {title}
    </th>
  ));
}
