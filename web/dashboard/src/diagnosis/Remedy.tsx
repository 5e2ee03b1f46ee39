import { GAP, rich } from "../language/translate";
import { wording } from "../language/wording";
import type { Advice } from "./types";

export function Remedy({ advice }: { advice: Advice }) {
  return (
    <p className="muted">
      {wording.remedy(advice)}
      {GAP}
      <a href={`/${advice.remedy_link}`} target="_blank" rel="noreferrer">
        {rich("More on {cause}", { cause: <code>{advice.cause}</code> })}
      </a>
    </p>
  );
}
