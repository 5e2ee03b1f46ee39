import { Fragment, type ReactNode, useEffect } from "react";
import { navigate, useAddress } from "../address/address";
import type { Status } from "../api/types";
import { Setup } from "../setup/Setup";
import { ScopeBar } from "./ScopeBar";
import { SimulatedNotice } from "./SimulatedNotice";
import { SourceSwitch } from "./SourceSwitch";
import { useScope, useScopeLinks } from "./scope";
import { UnknownName, useUnknownName } from "./UnknownName";

/** Frames a page about many turns: chooses their source, labels it, and offers the filters. */
export function Scoped({ status, children }: { status: Status; children: ReactNode }) {
  const { path } = useAddress();
  const { source: named, from } = useScope();
  const { rescoped } = useScopeLinks();
  const { sources } = status;
  const unknown = useUnknownName();

  const onlySimulated = sources.length === 1 && sources[0] === "simulated";
  const redirect =
    !unknown && !named && onlySimulated && rescoped({ source: "simulated", from: from ?? "-7d" });
  useEffect(() => {
    if (redirect) navigate(redirect, { replace: true });
  }, [redirect]);
  if (redirect) return null;
  if (unknown) return <UnknownName parameter={unknown} />;

  const source = named ?? "user";
  if (sources.length === 0 || (source === "user" && !sources.includes("user"))) {
    return (
      <>
        <div className="row">
          <SourceSwitch sources={sources} />
        </div>
        <Setup demo={status.demo} />
      </>
    );
  }
  return (
    <>
      {source === "simulated" && <SimulatedNotice realPath={path} />}
      <ScopeBar sources={sources} />
      {/* The key stops one source's figures from lingering under another's label. */}
      <Fragment key={source}>{children}</Fragment>
    </>
  );
}
