import { rich, t } from "../language/translate";
import { PageTitle } from "../ui/PageTitle";
import { Panel } from "../ui/Panel";
import { Snippet } from "../ui/Snippet";
import { VoiceSetupHint } from "../voice/hints";
import { SCRIPT_TAG } from "./scriptTag";
import "../ui/hint.css";
import "./Setup.css";

/** Shown until the first real turn is stored. */
export function Setup({ demo }: { demo: boolean }) {
  const { origin } = location;
  return (
    <div className="setup stack">
      <PageTitle title={t("Set up")} />
      <h1>{t("See how long people really wait")}</h1>
      <p className="muted setup-lead">
        {t(
          "Add Tokenglass to a page that streams AI replies, then send a message there. It times each turn from key press to painted pixel, and never records what was said.",
        )}
      </p>
      <Panel
        title={t("Paste this into your page")}
        lead={t("Put it before your app's own scripts.")}
      >
        <Snippet name={t("script tag")} code={SCRIPT_TAG} />
      </Panel>
      <Panel title={t("Or use the npm package")}>
        <Snippet
          name={t("npm snippet")}
          code={`import { init } from "tokenglass";\n\ninit({ endpoint: "${origin}", app: "my-app" });`}
        />
      </Panel>
      <Panel title={t("Or start from the backend")}>
        <p className="note hint">
          {rich("Send OpenTelemetry traces here with {setting}", {
            setting: <code>{`OTEL_EXPORTER_OTLP_ENDPOINT=${origin}`}</code>,
          })}
        </p>
        <p className="note hint">
          {rich(
            "With no tracing, run the tap and point your model client's base URL at it: {command}",
            {
              command: (
                <code>{`tokenglass tap --upstream https://api.openai.com --collector ${origin}`}</code>
              ),
            },
          )}
        </p>
      </Panel>
      <Panel title={t("For a voice agent")}>
        <VoiceSetupHint />
      </Panel>
      <div className="row spread">
        <p className="setup-waiting" role="status">
          {t("Waiting for the first turn…")}
        </p>
        {demo && (
          <a className="button primary" href="/demo/">
            {t("Send a message in the demo")}
          </a>
        )}
      </div>
      <p className="note">
        {rich(
          "A page that is not on localhost must be among the `allowed_origins` in `tokenglass.toml`.",
        )}
      </p>
    </div>
  );
}
