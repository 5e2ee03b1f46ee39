import { Link } from "../address/Link";
import { useCatalogue } from "../api/catalogue";
import { useSummary } from "../api/queries";
import type { Stats, Summary } from "../api/types";
import { FIRST_CHUNK_FILTER, splitBases, useBasesQuery } from "../backend/basis";
import { FirstChunkNote } from "../backend/FirstChunk";
import { formatTurns, formatValue } from "../format/value";
import { narrowed } from "../scope/narrowing";
import { useScope, useScopeLinks } from "../scope/scope";
import { ServerTimingHint } from "../setup/ServerTimingHint";
import { Counts } from "../stats/Counts";
import { FewTurnsNote } from "../stats/FewTurnsNote";
import { ErrorNotice } from "../ui/ErrorNotice";
import { Loaded } from "../ui/Loaded";
import { Panel } from "../ui/Panel";
import { BACKEND, USER, Waits } from "./Waits";

const BOTH = [USER, BACKEND];

/** The user's wait beside the backend's, over the same turns so that they can be compared. */
export function TheWait() {
  const all = useSummary({ metric: USER });
  const bases = useBasesQuery(BACKEND, BOTH);
  return (
    <Panel title="The wait" lead={useCatalogue().metric(USER).meaning}>
      {all.error && !bases.error && <ErrorNotice error={all.error} />}
      <Loaded query={bases} height={250}>
        {(byBasis) => {
          const stats = all.data?.groups[0];
          if (!stats) return null;
          return splitBases(byBasis).count > 0 ? (
            <Paired all={stats} byBasis={byBasis} />
          ) : (
            <Alone all={stats} />
          );
        }}
      </Loaded>
    </Panel>
  );
}

/** Turns that were timed to a first chunk are used only where there are no others. */
function Paired({ all, byBasis }: { all: Stats; byBasis: Summary }) {
  const { filters } = useScope();
  const { rescoped } = useScopeLinks();
  const { firstChunk, contentFilters } = splitBases(byBasis);
  const onFirstChunk = contentFilters.length === 0;
  const only = firstChunk ? contentFilters : [];
  const userQuery = useSummary({ metric: USER, has: BOTH }, only);
  const backendQuery = useSummary({ metric: BACKEND, has: BOTH }, only);

  const error = userQuery.error ?? backendQuery.error;
  if (error) return <ErrorNotice error={error} />;
  const [user, backend] = [userQuery.data?.groups[0], backendQuery.data?.groups[0]];
  if (!user || !backend) return <div className="loading" style={{ height: 250 }} />;

  const same =
    user.count === 1 ? "the 1 turn that has" : `the same ${formatTurns(user.count)} with`;
  return (
    <>
      <p className="wait-headline">
        People typically wait <strong className="wait-user">{formatValue(user.p50)}</strong>. The
        backend sees {onFirstChunk && "a first chunk after "}
        <strong className="wait-backend">{formatValue(backend.p50)}</strong>.
      </p>
      <Waits
        waits={[
          { metric: USER, stats: user },
          { metric: BACKEND, stats: backend, onFirstChunk },
        ]}
      />
      <div className="note wait-foot">
        <p>
          Over {same} both figures.
          {all.count > user.count &&
            ` Over all measured turns, P50 is ${formatValue(all.p50)} and P95 ${formatValue(all.p95)}.`}
        </p>
        <Counts stats={all} />
        <FewTurnsNote stats={[user]} />
        {onFirstChunk && <FirstChunkNote subject="† Timed" />}
        {firstChunk && !onFirstChunk && (
          <FirstChunkNote subject={`Left out: ${formatTurns(firstChunk.count)} timed`}>
            <Link href={rescoped({ filters: narrowed(filters, [FIRST_CHUNK_FILTER]) })}>
              See them
            </Link>
          </FirstChunkNote>
        )}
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
      <Waits waits={[{ metric: USER, stats: all }]} />
      <ServerTimingHint />
      <div className="note wait-foot">
        <Counts stats={all} />
        <FewTurnsNote stats={[all]} />
      </div>
    </>
  );
}
