// A chat page as the AI SDK's users write one. It knows nothing of Tokenglass.

import { useChat } from "@ai-sdk/react";
import { useState } from "react";
import { createRoot } from "react-dom/client";

function Chat() {
  const [draft, setDraft] = useState("");
  const { messages, sendMessage, status } = useChat();
  const submit = (event) => {
    event.preventDefault();
    sendMessage({ text: draft });
    setDraft("");
  };
  return (
    <>
      {messages.map(({ id, role, parts }) => (
        <p key={id}>
          {role === "user" ? "User: " : "AI: "}
          {parts.map((part) => (part.type === "text" ? part.text : "")).join("")}
        </p>
      ))}
      {status === "submitted" && <p>Thinking…</p>}
      <form onSubmit={submit}>
        <input value={draft} onChange={(event) => setDraft(event.target.value)} />
      </form>
    </>
  );
}

createRoot(document.querySelector("main")).render(<Chat />);
