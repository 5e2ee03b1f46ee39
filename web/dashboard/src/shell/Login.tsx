import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { loginNeeded, queryClient } from "../api/queryClient";
import { hasStatus, post } from "../api/request";
import { LanguageSwitch } from "../language/LanguageSwitch";
import { t } from "../language/translate";
import { ErrorNotice } from "../ui/ErrorNotice";
import { PageTitle } from "../ui/PageTitle";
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

  const error = hasStatus(login.error, 401)
    ? new Error(t("That is not one of the collector's read tokens."))
    : login.error;

  return (
    <main className="login stack">
      <PageTitle title={t("Sign in")} />
      <div className="row spread">
        <h1>
          <Brand />
        </h1>
        <LanguageSwitch />
      </div>
      <Panel title={t("Sign in")} lead={t("Use a read token from this collector's configuration.")}>
        <form
          className="stack"
          onSubmit={(event) => {
            event.preventDefault();
            login.mutate();
          }}
        >
          <label className="login-field">
            {t("Token")}
            <input
              className="field"
              type="password"
              autoComplete="current-password"
              required
              value={token}
              onChange={(event) => setToken(event.target.value)}
            />
          </label>
          {error && <ErrorNotice error={error} />}
          <button type="submit" className="button primary" disabled={login.isPending}>
            {t("Sign in")}
          </button>
        </form>
      </Panel>
    </main>
  );
}
