import { navigate, useAddress } from "../address/address";
import { Snippet } from "../setup/Snippet";
import { Loaded } from "../ui/Loaded";
import { Panel } from "../ui/Panel";
import { Select } from "../ui/Select";
import { BudgetsTable } from "./BudgetsTable";
import { useBudgets } from "./queries";

const PRESETS = [
  { name: "chat", title: "Preset: chat" },
  { name: "chat-fast", title: "Preset: chat, fast" },
  { name: "voice", title: "Preset: voice" },
  { name: "cache", title: "Preset: cache" },
];

export function BudgetsPanel() {
  const { params, hrefWith } = useAddress();
  const hasNone = useBudgets().data?.budgets.length === 0;
  const preset = params.get("preset") || (hasNone ? "chat" : undefined);
  const query = useBudgets({ preset });
  return (
    <Panel
      title="Budgets"
      lead="A turn that failed, or was abandoned after its limit, is a miss."
      controls={
        <Select
          label="Budgets to show"
          value={preset ?? ""}
          options={hasNone ? PRESETS : [{ name: "", title: "In force" }, ...PRESETS]}
          onChange={(name) => navigate(hrefWith({ preset: name || undefined }))}
        />
      }
    >
      {preset && (
        <>
          <p>
            {hasNone && "No budgets are set yet. "}This is how the turns would fare under a preset.
            To hold them to it, add this to <code>tokenglass.toml</code> and restart the collector.
          </p>
          <Snippet name="the preset" code={`[[budgets]]\npreset = ${JSON.stringify(preset)}`} />
        </>
      )}
      <Loaded query={query} height={280}>
        {({ budgets }) => <BudgetsTable key={preset} budgets={budgets} preset={preset} />}
      </Loaded>
    </Panel>
  );
}
