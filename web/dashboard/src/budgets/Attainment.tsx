import { percentOf, UNKNOWN } from "../format/value";
import { t } from "../language/translate";
import { formatShare } from "./format";
import type { Budget } from "./types";

/** The share of turns that kept the limit, as a bar with a mark at the target. */
export function Attainment({ budget: { attainment, target, state } }: { budget: Budget }) {
  return (
    <div className="attainment" data-state={state}>
      <p>
        <strong>{attainment === null ? UNKNOWN : formatShare(attainment)}</strong>{" "}
        <span className="note">{t("needs {share}", { share: formatShare(target) })}</span>
      </p>
      <div className="share-track" aria-hidden="true">
        <div className="share-fill" style={{ width: percentOf(attainment ?? 0, 1) }} />
        <div className="share-target" style={{ left: percentOf(target, 1) }} />
      </div>
    </div>
  );
}
