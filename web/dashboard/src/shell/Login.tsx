import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { loginNeeded, queryClient } from "../api/queryClient";
import { post } from "../api/request";
import { ErrorNotice } from "../ui/ErrorNotice";
import { Panel } from "../ui/Panel";
import { Brand } from "./Brand";

export function Login() {
  const [token, setToken] = useState("");
  const login = useMutation({
    mutationFn: () => post("login", { token: token.trim() }),
    onSuccess: () => {
      queryClient.clear();
      loginNeeded.set(false);
    },
  });

  return (
    <main className="login stack">
      <title>Sign in · Tokenglass</title>
      <h1>
        <Brand />
      </h1>
      <Panel title="Sign in" lead="Use a read token from this collector's configuration.">
        <form
          className="stack"
          onSubmit={(event) => {
            event.preventDefault();
            login.mutate();
          }}
        >
          <label className="login-field">
            Token
            <input
              className="field"
              type="password"
              autoComplete="current-password"
              required
              value={token}
              onChange={(event) => setToken(event.target.value)}
            />
          </label>
          {login.error && <ErrorNotice error={login.error} />}
          <button type="submit" className="button primary" disabled={login.isPending}>
            Sign in
          </button>
        </form>
      </Panel>
    </main>
  );
}
