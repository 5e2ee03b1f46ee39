import { useAddress } from "../address/address";
import { useTurns } from "../api/queries";
import { NoMatches } from "../scope/NoMatches";
import { ErrorNotice } from "../ui/ErrorNotice";
import { Breakdown } from "./Breakdown";
import { Distribution } from "./Distribution";
import { OverTime } from "./OverTime";
import { Smoothness } from "./Smoothness";
import { TheWait } from "./TheWait";
import { WhereTimeGoes } from "./WhereTimeGoes";
import "./OverviewPage.css";

export function OverviewPage() {
  return (
    <>
      <title>Overview · Tokenglass</title>
      <h1 className="unseen">Overview</h1>
      <Panels />
    </>
  );
}

function Panels() {
  const metric = useAddress().params.get("metric") || "ttft.visible";
  const { data, error } = useTurns({ limit: 1 });

  // A bad range or filter would fail every panel alike, so say it once.
  if (!data) return error && <ErrorNotice error={error} />;
  if (data.total === 0) return <NoMatches />;
  return (
    <>
      <div className="columns overview-lead">
        <TheWait />
        <WhereTimeGoes />
      </div>
      <div className="columns overview-charts">
        <OverTime metric={metric} />
        <Distribution metric={metric} />
      </div>
      <Smoothness />
      <Breakdown metric={metric} />
    </>
  );
}
