import { rich } from "../language/translate";
import { SCRIPT_TAG } from "./scriptTag";
import "../ui/hint.css";

export function ScriptTagHint() {
  return (
    <p className="note hint">
      {rich(
        "Only the backend's side is known here, without the network and the browser. To see what people wait, a page needs a trace id that joins its turns to the spans, and {tag}",
        { tag: <code>{SCRIPT_TAG}</code> },
      )}
    </p>
  );
}
