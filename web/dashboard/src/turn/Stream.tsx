import type { TurnDetail } from "../api/types";
import { formatValue } from "../format/value";
import { t } from "../language/translate";
import { Facts } from "../ui/Facts";
import { Panel } from "../ui/Panel";
import { Strip } from "./Strip";
import { StripTable } from "./StripTable";
import { timelineOf } from "./streamEvents";

export function Stream({ turn }: { turn: TurnDetail }) {
  const { marks, slow_script } = turn;
  const timeline = timelineOf(turn);
  return (
    <Panel
      title={t("How it streamed")}
      lead={
        timeline &&
        t("Each beat is content arriving. The shaded start is the wait for the first word.")
      }
    >
      {timeline ? (
        <>
          <Strip timeline={timeline} marks={marks} />
          <StripTable timeline={timeline} />
        </>
      ) : (
        <p className="muted">{t("This turn has no timeline.")}</p>
      )}
      {slow_script && <SlowScript script={slow_script} />}
    </Panel>
  );
}

function SlowScript({ script }: { script: NonNullable<TurnDetail["slow_script"]> }) {
  const facts = [
    { name: "function", title: t("Function"), text: script.function },
    { name: "source", title: t("File"), text: script.source },
    { name: "invoker", title: t("Called by"), text: script.invoker },
  ]
    .filter(({ text }) => text)
    .map(({ name, title, text }) => ({
      name: `script.${name}`,
      title,
      value: <code>{text}</code>,
    }));
  return (
    <>
      <h3 className="slow-script-title">
        {t("The script behind the longest frame ran for {time}", {
          time: formatValue(script.duration),
        })}
      </h3>
      <Facts facts={facts} />
    </>
  );
}
