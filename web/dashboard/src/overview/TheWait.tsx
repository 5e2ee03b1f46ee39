import { useCatalogue } from "../api/catalogue";
import { useSummary } from "../api/queries";
import type { Stats, Summary } from "../api/types";
import { splitBases, unpooledFilters, useBasesQuery } from "../backend/basis";
import { FirstChunkLink, FirstChunkNote } from "../backend/FirstChunk";
import { formatTurns, formatValue } from "../format/value";
import { GAP, rich, sentences, t } from "../language/translate";
import { ServerTimingHint } from "../setup/ServerTimingHint";
import { Counts } from "../stats/Counts";
import { FewTurnsNote } from "../stats/FewTurnsNote";
import { QueryError } from "../ui/ErrorNotice";
import { Loaded } from "../ui/Loaded";
import { Panel } from "../ui/Panel";
import { BACKEND, describePairing, USER, Waits } from "./Waits";

const BOTH = [USER, BACKEND];

/**
 * The user's wait beside the backend's, over the same turns so that they can be compared. Turns
 * that were timed to a first chunk are used only where there are no others.
 */
export function TheWait() {
  const all = useSummary({ metric: USER });
  const bases = useBasesQuery(BACKEND, BOTH);
  const only = bases.data && unpooledFilters(bases.data);
  const user = useSummary({ metric: USER, has: BOTH }, only);
  const backend = useSummary({ metric: BACKEND, has: BOTH }, only);
  const error = all.error ?? bases.error ?? user.error;

  return (
    <Panel title={t("The wait")} lead={useCatalogue().metric(USER).meaning}>
      {!backend.error && <QueryError error={error} />}
      <Loaded query={backend} height={250}>
        {({ groups: [backendStats] }) => {
          const allStats = all.data?.groups[0];
          const userStats = user.data?.groups[0];
          if (!allStats || !user.data || !bases.data) return null;
          return userStats?.count && backendStats?.count ? (
            <Paired all={allStats} user={userStats} backend={backendStats} byBasis={bases.data} />
          ) : (
            <Alone all={allStats} />
          );
        }}
      </Loaded>
    </Panel>
  );
}

function typicalWait({ p50 }: Stats) {
  return rich("People typically wait {time}.", {
    time: <strong className="wait-user">{formatValue(p50)}</strong>,
  });
}

function Paired(props: { all: Stats; user: Stats; backend: Stats; byBasis: Summary }) {
  const { all, user, backend, byBasis } = props;
  const { firstChunk, contentFilters } = splitBases(byBasis);
  const onFirstChunk = firstChunk !== undefined && contentFilters.length === 0;
  const time = <strong className="wait-backend">{formatValue(backend.p50)}</strong>;
  return (
    <>
      <p className="wait-headline">
        {typicalWait(user)}
        {GAP}
        {onFirstChunk
          ? rich("The backend sees a first chunk after {time}.", { time })
          : rich("The backend sees {time}.", { time })}
      </p>
      <Waits
        waits={[
          { metric: USER, stats: user },
          { metric: BACKEND, stats: backend, onFirstChunk },
        ]}
      />
      <div className="note wait-foot">
        <p>
          {sentences(
            describePairing(user.count),
            all.count > user.count &&
              t("Over all measured turns, P50 is {p50} and P95 {p95}.", {
                p50: formatValue(all.p50),
                p95: formatValue(all.p95),
              }),
          )}
        </p>
        <Counts stats={all} />
        <FewTurnsNote stats={[user]} />
        {onFirstChunk && <FirstChunkNote />}
        {firstChunk && !onFirstChunk && (
          <FirstChunkNote
            statement={t("Left out: {turns} timed to the first chunk.", {
              turns: formatTurns(firstChunk.count),
            })}
          >
            <FirstChunkLink />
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
        {all.count === 0 ? t("No turn here has a painted reply to time.") : typicalWait(all)}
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
