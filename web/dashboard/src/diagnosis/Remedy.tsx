import type { Advice } from "./types";

export function Remedy({ advice }: { advice: Advice }) {
  return (
    <p className="muted">
      {advice.remedy}{" "}
      <a href={`/${advice.remedy_link}`} target="_blank" rel="noreferrer">
        More on <code>{advice.cause}</code>
      </a>
    </p>
  );
}
