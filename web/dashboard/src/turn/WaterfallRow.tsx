import type { ComponentProps, ReactNode } from "react";
import { DurationAxis } from "../charts/Axis";
import { t } from "../language/translate";

// Phases and spans are two tables of these parts, so their time axes line up.

export function WaterfallHead(props: { first: string; last: string; scale: number }) {
  const { first, last, scale } = props;
  return (
    <thead>
      <tr>
        <th scope="col">{first}</th>
        <td className="waterfall-track">{scale > 0 && <DurationAxis end={scale} />}</td>
        <th scope="col" className="number waterfall-time">
          {t("Duration")}
        </th>
        <th scope="col" className="number waterfall-aside wide-only">
          {last}
        </th>
      </tr>
    </thead>
  );
}

interface RowProps extends ComponentProps<"tr"> {
  label: ReactNode;
  time: ReactNode;
  aside?: ReactNode;
}

export function WaterfallRow({ label, time, aside, children, ...attributes }: RowProps) {
  return (
    <tr {...attributes}>
      <th scope="row">{label}</th>
      <td className="waterfall-track">
        <div className="waterfall-lane">{children}</div>
      </td>
      <td className="number">{time}</td>
      <td className="number muted wide-only">{aside}</td>
    </tr>
  );
}
