import { useStatus } from "../api/queries";
import { t } from "../language/translate";
import { ErrorNotice, OfflineContext } from "../ui/ErrorNotice";
import { Header } from "./Header";
import { Pages } from "./Pages";

export function Dashboard() {
  const { status, error } = useStatus();
  return (
    <>
      <a className="button skip-link" href="#content">
        {t("Skip to content")}
      </a>
      <Header status={status} connected={!error} />
      <main id="content" className="page stack" tabIndex={-1}>
        {error && <ErrorNotice error={error} />}
        {error && status && (
          <p className="note">
            {t("What is shown may be out of date. The page catches up when the collector is back.")}
          </p>
        )}
        <OfflineContext value={Boolean(error)}>
          {status && <Pages status={status} />}
        </OfflineContext>
      </main>
      {status && <footer className="page note">Tokenglass {status.version}</footer>}
    </>
  );
}
