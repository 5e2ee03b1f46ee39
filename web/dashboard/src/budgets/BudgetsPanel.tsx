import { navigate, useAddress } from "../address/address";
import { GAP, rich, t } from "../language/translate";
import { Loaded } from "../ui/Loaded";
import { Panel } from "../ui/Panel";
import { Select } from "../ui/Select";
import { Snippet } from "../ui/Snippet";
import { BudgetsTable } from "./BudgetsTable";
import { useBudgets } from "./queries";

const PRESETS = [
  { name: "chat", title: t("Preset: chat") },
  { name: "chat-fast", title: t("Preset: chat, fast") },
  { name: "voice", title: t("Preset: voice") },
  { name: "cache", title: t("Preset: cache") },
];

export function BudgetsPanel() {
  const { params, hrefWith } = useAddress();
  const hasNone = useBudgets().data?.budgets.length === 0;
  const preset = params.get("preset") || (hasNone ? "chat" : undefined);
  const query = useBudgets({ preset });
  return (
    <Panel
      title={t("Budgets")}
      lead={t("A turn that failed, or was abandoned after its limit, is a miss.")}
      controls={
        <Select
          label={t("Budgets to show")}
          value={preset ?? ""}
          options={hasNone ? PRESETS : [{ name: "", title: t("In force") }, ...PRESETS]}
          onChange={(name) => navigate(hrefWith({ preset: name || undefined }))}
        />
      }
    >
      {preset && (
        <>
          <p>
            {hasNone && t("No budgets are set yet.") + GAP}
            {rich(
              "This is how the turns would fare under a preset. To hold them to it, add this to `tokenglass.toml` and restart the collector.",
            )}
          </p>
          <Snippet
            name={t("the preset")}
            code={`[[budgets]]\npreset = ${JSON.stringify(preset)}`}
          />
        </>
      )}
      <Loaded query={query} height={280}>
        {({ budgets }) => <BudgetsTable key={preset} budgets={budgets} preset={preset} />}
      </Loaded>
    </Panel>
  );
}
