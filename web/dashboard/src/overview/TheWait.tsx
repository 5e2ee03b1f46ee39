import { useCatalogue } from "../api/catalogue";
import { useSummary } from "../api/queries";
import type { Stats } from "../api/types";
import { formatTurns, formatValue, percentOf } from "../format/value";
import { ServerTimingHint } from "../setup/ServerTimingHint";
import { Counts } from "../stats/Counts";
import { FewTurnsNote } from "../stats/FewTurnsNote";
import { PercentileValue } from "../stats/PercentileValue";
import { PERCENTILES } from "../stats/percentiles";
import { ErrorNotice } from "../ui/ErrorNotice";
import { Loaded } from "../ui/Loaded";
import { Panel } from "../ui/Panel";
import "./TheWait.css";

const USER = "ttft.visible";
const BACKEND = "ttft.server";

/** The user's wait beside the backend's, over the same turns so that they can be compared. */
export function TheWait() {
  const all = useSummary({ metric: USER });
  const user = useSummary({ metric: USER, has: [USER, BACKEND] });
  const backend = useSummary({ metric: BACKEND, has: [USER, BACKEND] });
  const error = all.error ?? user.error;

  return (
    <Panel title="The wait" lead={useCatalogue().metric(USER).meaning}>
      {error && !backend.error && <ErrorNotice error={error} />}
      <Loaded query={backend} height={250}>
        {({ groups: [backendStats] }) => {
          const allStats = all.data?.groups[0];
          const userStats = user.data?.groups[0];
          if (!allStats || !user.data) return null;
          return userStats?.count && backendStats?.count ? (
            <Paired all={allStats} user={userStats} backend={backendStats} />
          ) : (
            <Alone all={allStats} />
          );
        }}
      </Loaded>
    </Panel>
  );
}

function Paired({ all, user, backend }: { all: Stats; user: Stats; backend: Stats }) {
  const same =
    user.count === 1 ? "the 1 turn that has" : `the same ${formatTurns(user.count)} with`;
  return (
    <>
      <p className="wait-headline">
        People typically wait <strong className="wait-user">{formatValue(user.p50)}</strong>. The
        backend sees <strong className="wait-backend">{formatValue(backend.p50)}</strong>.
      </p>
      <Waits user={user} backend={backend} />
      <div className="note wait-foot">
        <p>
          Over {same} both figures.
          {all.count > user.count &&
            ` Over all measured turns, P50 is ${formatValue(all.p50)} and P95 ${formatValue(all.p95)}.`}
        </p>
        <Counts stats={all} />
        <FewTurnsNote stats={[user]} />
      </div>
    </>
  );
}

function Alone({ all }: { all: Stats }) {
  return (
    <>
      <p className="wait-headline">
        {all.count === 0 ? (
          "No turn here has a painted reply to time."
        ) : (
          <>
            People typically wait <strong className="wait-user">{formatValue(all.p50)}</strong>.
          </>
        )}
      </p>
      <Waits user={all} />
      <ServerTimingHint />
      <div className="note wait-foot">
        <Counts stats={all} />
        <FewTurnsNote stats={[all]} />
      </div>
    </>
  );
}

function Waits({ user, backend }: { user: Stats; backend?: Stats }) {
  const scale = Math.max(user.p99 ?? 0, backend?.p99 ?? 0);
  return (
    <table className="waits">
      <thead>
        <tr>
          <td />
          {PERCENTILES.map(({ title }) => (
            <th key={title} scope="col">
              {title}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        <WaitRow metric={USER} className="wait-user" stats={user} scale={scale} />
        {backend && (
          <WaitRow metric={BACKEND} className="wait-backend" stats={backend} scale={scale} />
        )}
      </tbody>
    </table>
  );
}

function WaitRow(props: { metric: string; className: string; stats: Stats; scale: number }) {
  const { metric, className, stats, scale } = props;
  const { title, meaning } = useCatalogue().metric(metric);
  return (
    <tr className={className} data-metric={metric}>
      <th scope="row" title={meaning}>
        {title}
      </th>
      {PERCENTILES.map((percentile) => (
        <td key={percentile.key} data-percentile={percentile.key}>
          <div className="figure">
            <PercentileValue stats={stats} percentile={percentile} />
          </div>
          <div className="wait-track">
            <div style={{ width: percentOf(stats[percentile.key] ?? 0, scale) }} />
          </div>
        </td>
      ))}
    </tr>
  );
}
