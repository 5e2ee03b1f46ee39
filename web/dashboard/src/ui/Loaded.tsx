import type { UseQueryResult } from "@tanstack/react-query";
import { type ReactNode, use } from "react";
import { t } from "../language/translate";
import { OfflineContext, QueryError } from "./ErrorNotice";
import "./Loaded.css";

interface Props<T> {
  query: UseQueryResult<T>;
  /** Pixels to hold while waiting, so that the page does not jump. */
  height?: number;
  children: (data: T) => ReactNode;
}

/** A query's answer or its error. The previous answer stays, dimmed, until the next one comes. */
export function Loaded<T>({ query, height = 160, children }: Props<T>) {
  const isOffline = use(OfflineContext);
  if (query.isPending || (isOffline && query.data === undefined)) {
    return (
      <div className="loading" style={{ height }} aria-busy="true">
        <span className="unseen">{t("Loading")}</span>
      </div>
    );
  }
  return (
    <div className="loaded" aria-busy={query.isPlaceholderData}>
      <QueryError error={query.error} />
      {query.data !== undefined && children(query.data)}
    </div>
  );
}
