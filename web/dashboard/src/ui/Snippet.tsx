import { useEffect, useRef, useState } from "react";
import { t } from "../language/translate";

import "./Snippet.css";

const FEEDBACK_MS = 2000;

export function Snippet({ name, code }: { name: string; code: string }) {
  const text = useRef<HTMLElement>(null);
  const [feedback, setFeedback] = useState("");

  useEffect(() => {
    if (!feedback) return;
    const timer = setTimeout(() => setFeedback(""), FEEDBACK_MS);
    return () => clearTimeout(timer);
  }, [feedback]);

  async function copy() {
    try {
      await navigator.clipboard.writeText(code);
      setFeedback(t("Copied"));
    } catch {
      // A page on plain HTTP has no clipboard, so leave the text ready for the keyboard.
      if (text.current) getSelection()?.selectAllChildren(text.current);
      setFeedback(t("Selected"));
    }
  }

  return (
    <div className="snippet">
      <pre>
        <code ref={text}>{code}</code>
      </pre>
      <button type="button" className="button" onClick={copy} aria-live="polite">
        {feedback || t("Copy")}
        <span className="unseen"> {name}</span>
      </button>
    </div>
  );
}
