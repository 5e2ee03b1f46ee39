import { now, safe } from "../host";
import type { ManualTurn } from "../types";
import type { Turn } from "./turn";

/** The marks of `startTurn()`. For a turn that sampling left out, they do nothing. */
export const manualTurn = (turn?: Turn): ManualTurn => ({
  request(traceparent) {
    if (!turn) return;
    turn.requestedAt = turn.readAt = now();
    turn.facts.traceparent = traceparent;
  },
  answer: safe((text) => turn?.timeRead(() => turn.onOutput(text))),
  output: safe(() => turn?.timeRead(() => turn.readFrame("-", "think"))),
  message: safe((data) => turn?.timeRead(() => turn.readFrame(data))),
  end(outcome = "ok", measures) {
    if (turn) turn.stated = measures;
    turn?.endAs(outcome);
  },
});
