import "./hint.css";

export function ScriptTagHint() {
  return (
    <p className="note hint">
      Only the backend reported, so the time in the network and the browser is unknown. To see what
      people wait, a page needs <code>{scriptTag()}</code>
    </p>
  );
}

export const scriptTag = () =>
  `<script src="${location.origin}/tokenglass.js" data-app="my-app"></script>`;
