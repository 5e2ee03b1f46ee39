import { createContext, use } from "react";
import { ApiError } from "../api/request";
import { wording } from "../language/wording";

/** Whether the top of the page already says that the collector does not answer. */
export const OfflineContext = createContext(false);

export function ErrorNotice({ error }: { error: Error }) {
  return (
    <p className="notice error" role="alert">
      {error instanceof ApiError ? (
        <>
          {wording.refusal(error.status)}
          <span lang="en">{error.message}</span>
        </>
      ) : (
        error.message
      )}
    </p>
  );
}

/** A query's error, if it has one of its own. */
export function QueryError({ error }: { error: Error | null | undefined }) {
  return !use(OfflineContext) && error && <ErrorNotice error={error} />;
}
