import "./hint.css";

export function ScriptTagHint() {
  return (
    <p className="note hint">
      Only the backend's side is known here, without the network and the browser. To see what people
      wait, a page needs a trace id that joins its turns to the spans, and{" "}
      <code>{scriptTag()}</code>
    </p>
  );
}

export const scriptTag = () =>
  `<script src="${location.origin}/tokenglass.js" data-app="my-app"></script>`;
