import { useAddress } from "../address/address";
import { Link } from "../address/Link";
import { CatalogueContext } from "../api/catalogue";
import { useCatalogueQuery } from "../api/queries";
import type { Status } from "../api/types";
import { useLiveRefresh } from "../api/useLiveRefresh";
import { BudgetsPage } from "../budgets/BudgetsPage";
import { ComparePage } from "../compare/ComparePage";
import { FeltSlowPage } from "../diagnosis/FeltSlow";
import { OverviewPage } from "../overview/OverviewPage";
import { Scoped } from "../scope/Scoped";
import { SessionPage } from "../session/SessionPage";
import { TurnPage } from "../turn/TurnPage";
import { TurnsPage } from "../turns/TurnsPage";
import { Empty } from "../ui/Empty";
import { ErrorNotice } from "../ui/ErrorNotice";
import { VoicePage } from "../voice/VoicePage";

export function Pages({ status }: { status: Status }) {
  const { path } = useAddress();
  const catalogue = useCatalogueQuery();
  useLiveRefresh(status.revision);

  if (!catalogue.data) return catalogue.error && <ErrorNotice error={catalogue.error} />;
  return <CatalogueContext value={catalogue.data}>{route(path, status)}</CatalogueContext>;
}

function route(path: string, status: Status) {
  const [section, id, ...rest] = path.split("/").filter(Boolean);
  if (!section) {
    return (
      <Scoped status={status}>
        <OverviewPage />
      </Scoped>
    );
  }
  if (section === "budgets" && !id) return <BudgetsPage status={status} />;
  if (section === "voice" && !id) {
    return (
      <Scoped status={status}>
        <VoicePage />
      </Scoped>
    );
  }
  if (section === "session" && !id) return <SessionPage />;
  if (section === "felt-slow" && !id) {
    return (
      <Scoped status={status}>
        <FeltSlowPage />
      </Scoped>
    );
  }
  if (section === "turns" && !id) {
    return (
      <Scoped status={status}>
        <TurnsPage />
      </Scoped>
    );
  }
  if (section === "compare" && !id) {
    return (
      <Scoped status={status}>
        <ComparePage />
      </Scoped>
    );
  }
  if (section === "turns" && id && rest.length === 0)
    return <TurnPage key={id} id={id} traceUrl={status.trace_url} />;
  return (
    <Empty title="There is no such page">
      <Link href="/">Go to the overview</Link>
    </Empty>
  );
}
