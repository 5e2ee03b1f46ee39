import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { queryClient } from "../api/queryClient";
import { post } from "../api/request";
import { formatMoment } from "../format/time";
import { t } from "../language/translate";
import { ErrorNotice } from "../ui/ErrorNotice";
import { Select } from "../ui/Select";
import { ALERTS_KEY } from "./queries";
import type { AlertList } from "./types";

const MUTES = [
  { name: "60", title: t("1 hour") },
  { name: "240", title: t("4 hours") },
  { name: "1440", title: t("1 day") },
  { name: "10080", title: t("1 week") },
];

interface Props {
  receivers: AlertList["receivers"];
  mutedUntil: number | null;
  needsToken: boolean;
}

/** The sign-in cookie only reads, so these take an admin token, which is never saved. */
export function Actions({ receivers, mutedUntil, needsToken }: Props) {
  const [token, setToken] = useState("");
  const [minutes, setMinutes] = useState("60");
  const action = useMutation({
    mutationFn: ({ route, body }: { route: string; body: object; done?: string }) =>
      post(`alerts/${route}`, body, token.trim()),
    onSuccess: () => queryClient.invalidateQueries({ queryKey: ALERTS_KEY }),
  });
  const button = (title: string, request: Parameters<typeof action.mutate>[0], key?: string) => (
    <button
      key={key}
      type="button"
      className="button"
      disabled={needsToken && !token.trim()}
      onClick={() => action.isPending || action.mutate(request)}
    >
      {title}
    </button>
  );

  return (
    <>
      <div className="row">
        {needsToken && (
          <input
            className="field"
            type="password"
            autoComplete="off"
            aria-label={t("Admin token")}
            placeholder={t("Admin token")}
            value={token}
            onChange={(event) => setToken(event.target.value)}
          />
        )}
        {button(mutedUntil ? t("Unmute") : t("Mute for"), {
          route: "mute",
          body: { minutes: mutedUntil ? 0 : Number(minutes) },
        })}
        {!mutedUntil && (
          <Select
            label={t("Length of the mute")}
            value={minutes}
            options={MUTES}
            onChange={setMinutes}
          />
        )}
        {receivers.map(({ name }) =>
          button(
            t("Send a test to {name}", { name }),
            {
              route: "test",
              body: { receiver: name },
              done: t("{name} took the test alert.", { name }),
            },
            name,
          ),
        )}
        <span className="note" role="status">
          {action.isPending ? t("Sending…") : action.isSuccess && action.variables.done}
        </span>
      </div>
      {action.error && <ErrorNotice error={action.error} />}
      {mutedUntil && (
        <p className="notice">
          {t(
            "Muted until {time}. Incidents are still recorded, and those that are open then are sent.",
            { time: formatMoment(mutedUntil) },
          )}
        </p>
      )}
    </>
  );
}
