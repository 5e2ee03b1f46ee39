import { Panel } from "../ui/Panel";
import { scriptTag } from "./ScriptTagHint";
import { Snippet } from "./Snippet";
import "./hint.css";
import "./Setup.css";

/** Shown until the first real turn is stored. */
export function Setup({ demo }: { demo: boolean }) {
  const { origin } = location;
  return (
    <div className="setup stack">
      <title>Set up · Tokenglass</title>
      <h1>See how long people really wait</h1>
      <p className="muted setup-lead">
        Add Tokenglass to a page that streams AI replies, then send a message there. It times each
        turn from key press to painted pixel, and never records what was said.
      </p>
      <Panel title="Paste this into your page" lead="Put it before your app's own scripts.">
        <Snippet name="script tag" code={scriptTag()} />
      </Panel>
      <Panel title="Or use the npm package">
        <Snippet
          name="npm snippet"
          code={`import { init } from "tokenglass";\n\ninit({ endpoint: "${origin}", app: "my-app" });`}
        />
      </Panel>
      <Panel title="Or start from the backend">
        <p className="note hint">
          Send OpenTelemetry traces here with <code>OTEL_EXPORTER_OTLP_ENDPOINT={origin}</code>
        </p>
        <p className="note hint">
          With no tracing, run the tap and point your model client's base URL at it:{" "}
          <code>tokenglass tap --upstream https://api.openai.com --collector {origin}</code>
        </p>
      </Panel>
      <div className="row spread">
        <p className="setup-waiting" role="status">
          Waiting for the first turn…
        </p>
        {demo && (
          <a className="button primary" href="/demo/">
            Send a message in the demo
          </a>
        )}
      </div>
      <p className="note">
        A page that is not on localhost must be among the collector's allowed origins.
      </p>
    </div>
  );
}
