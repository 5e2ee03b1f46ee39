import { t } from "../language/translate";
import { Badge, type Tone } from "../ui/Badge";
import type { State } from "./types";

const LOOKS: Record<State, [title: string, tone: Tone]> = {
  met: [t("Met"), "good"],
  missed: [t("Missed"), "bad"],
  too_few: [t("Too few turns"), "plain"],
  no_data: [t("No data"), "plain"],
};

export function BudgetState({ state }: { state: State }) {
  const [title, tone] = LOOKS[state];
  return <Badge tone={tone}>{title}</Badge>;
}
