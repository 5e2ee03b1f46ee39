import { t } from "../language/translate";
import { WidenRange } from "../scope/WidenRange";
import { Empty } from "../ui/Empty";
import { VoiceSetupHint } from "./hints";

export function NoVoice() {
  return (
    <Empty title={t("No voice turns in this range")}>
      <VoiceSetupHint />
      <WidenRange />
    </Empty>
  );
}
