import type { ReactNode } from "react";
import "./Badge.css";

export type Tone = "good" | "bad" | "caution" | "plain";

export function Badge({ tone, children }: { tone: Tone; children: ReactNode }) {
  return (
    <span className="state-badge" data-tone={tone}>
      {children}
    </span>
  );
}
