import type { ReactNode } from "react";
import "./Facts.css";

export interface Fact {
  name: string;
  title: string;
  meaning?: string;
  value: ReactNode;
}

export function Facts({ facts }: { facts: Fact[] }) {
  return (
    <dl className="facts">
      {facts.map(({ name, title, meaning, value }) => (
        <div key={name} className="fact" data-fact={name}>
          <dt title={meaning}>{title}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}
