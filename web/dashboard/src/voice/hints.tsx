import "../setup/hint.css";

export function AgentOnlyHint() {
  return (
    <p className="note hint">
      Only the agent's side is known here, without the network and playout, as on a phone call. In a
      browser, <code>tokenglass/voice</code> adds what people hear.
    </p>
  );
}

export function PageOnlyHint() {
  return (
    <p className="note hint">
      Only the page's side is known here. To split the silence into stages, export the agent's spans
      and pass each exchange's <code>traceparent</code> to <code>voice.link()</code>.
    </p>
  );
}
