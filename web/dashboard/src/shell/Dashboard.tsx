import { useStatus } from "../api/queries";
import { ErrorNotice } from "../ui/ErrorNotice";
import { Header } from "./Header";
import { Pages } from "./Pages";

export function Dashboard() {
  const { data: status, error } = useStatus();
  return (
    <>
      <a className="button skip-link" href="#content">
        Skip to content
      </a>
      <Header status={status} connected={!error} />
      <main id="content" className="page stack" tabIndex={-1}>
        {error && <ErrorNotice error={error} />}
        {status && <Pages status={status} />}
      </main>
      {status && <footer className="page note">Tokenglass {status.version}</footer>}
    </>
  );
}
