import { Badge, type Tone } from "./Badge";
import type { State } from "./types";

const LOOKS: Record<State, [title: string, tone: Tone]> = {
  met: ["Met", "good"],
  missed: ["Missed", "bad"],
  too_few: ["Too few turns", "plain"],
  no_data: ["No data", "plain"],
};

export function BudgetState({ state }: { state: State }) {
  const [title, tone] = LOOKS[state];
  return <Badge tone={tone}>{title}</Badge>;
}
