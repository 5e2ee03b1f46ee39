import { type ReactNode, useId } from "react";
import "./Panel.css";

interface Props {
  title: string;
  lead?: ReactNode;
  controls?: ReactNode;
  children: ReactNode;
}

export function Panel({ title, lead, controls, children }: Props) {
  const titleId = useId();
  return (
    <section className="panel" aria-labelledby={titleId}>
      <div className="panel-head">
        <div className="panel-title">
          <h2 id={titleId}>{title}</h2>
          {lead && <p className="note">{lead}</p>}
        </div>
        {controls}
      </div>
      {children}
    </section>
  );
}
