import { Panel } from "../ui/Panel";
import { Snippet } from "./Snippet";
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
        <Snippet
          name="script tag"
          code={`<script src="${origin}/tokenglass.js" data-app="my-app"></script>`}
        />
      </Panel>
      <Panel title="Or use the npm package">
        <Snippet
          name="npm snippet"
          code={`import { init } from "tokenglass";\n\ninit({ endpoint: "${origin}", app: "my-app" });`}
        />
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
