import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { queryClient } from "../api/queryClient";
import { post } from "../api/request";
import { formatMoment } from "../format/time";
import { ErrorNotice } from "../ui/ErrorNotice";
import { Select } from "../ui/Select";
import { ALERTS_KEY, type AlertList } from "./queries";

const MUTES = [
  { name: "60", title: "1 hour" },
  { name: "240", title: "4 hours" },
  { name: "1440", title: "1 day" },
  { name: "10080", title: "1 week" },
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
            aria-label="Admin token"
            placeholder="Admin token"
            value={token}
            onChange={(event) => setToken(event.target.value)}
          />
        )}
        {button(mutedUntil ? "Unmute" : "Mute for", {
          route: "mute",
          body: { minutes: mutedUntil ? 0 : Number(minutes) },
        })}
        {!mutedUntil && (
          <Select
            label="Length of the mute"
            value={minutes}
            options={MUTES}
            onChange={setMinutes}
          />
        )}
        {receivers.map(({ name }) =>
          button(
            `Send a test to ${name}`,
            { route: "test", body: { receiver: name }, done: `${name} took the test alert.` },
            name,
          ),
        )}
        <span className="note" role="status">
          {action.isPending ? "Sending…" : action.isSuccess && action.variables.done}
        </span>
      </div>
      {action.error && <ErrorNotice error={action.error} />}
      {mutedUntil && (
        <p className="notice">
          Muted until {formatMoment(mutedUntil)}. Incidents are still recorded, and those that are
          open then are sent.
        </p>
      )}
    </>
  );
}
