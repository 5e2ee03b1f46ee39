import { useCatalogue } from "../api/catalogue";
import { useSummary } from "../api/queries";
import type { Summary } from "../api/types";
import { splitBases, unpooledFilters, useBasesQuery } from "../backend/basis";
import { FirstChunkLink, FirstChunkNote } from "../backend/FirstChunk";
import { formatTurns, formatValue } from "../format/value";
import { GAP, rich, t } from "../language/translate";
import { ScriptTagHint } from "../setup/ScriptTagHint";
import { Counts } from "../stats/Counts";
import { FewTurnsNote } from "../stats/FewTurnsNote";
import { Loaded } from "../ui/Loaded";
import { Panel } from "../ui/Panel";
import { BACKEND, Waits } from "./Waits";

/** Leads the overview where no page reported. */
export function BackendWait() {
  return (
    <Panel title={t("The backend's wait")} lead={useCatalogue().metric(BACKEND).meaning}>
      <Loaded query={useBasesQuery(BACKEND)} height={250}>
        {(byBasis) => <Figures byBasis={byBasis} />}
      </Loaded>
    </Panel>
  );
}

function Figures({ byBasis }: { byBasis: Summary }) {
  const { firstChunk, contentFilters } = splitBases(byBasis);
  const all = useSummary({ metric: BACKEND }).data?.groups[0];
  const content = useSummary({ metric: BACKEND }, unpooledFilters(byBasis));
  return (
    <Loaded query={content} height={250}>
      {({ groups: [stats] }) => {
        const waits = [
          ...(stats && contentFilters.length > 0 ? [{ metric: BACKEND, stats }] : []),
          ...(firstChunk ? [{ metric: BACKEND, stats: firstChunk, onFirstChunk: true }] : []),
        ];
        const [lead] = waits;
        const time = <strong className="wait-backend">{formatValue(lead?.stats.p50)}</strong>;
        const headline =
          lead?.stats === firstChunk
            ? rich("The backend's first chunk typically takes {time}.", { time })
            : rich("The backend's first token typically takes {time}.", { time });
        return (
          <>
            <p className="wait-headline">
              {lead
                ? headline
                : t("No turn here has a first output to time. Only streamed calls have one.")}
            </p>
            {lead && <Waits waits={waits} />}
            <ScriptTagHint />
            <div className="note wait-foot">
              {all && <Counts stats={all} />}
              <FewTurnsNote stats={waits.map((wait) => wait.stats)} />
              {firstChunk && (
                <FirstChunkNote
                  statement={t("† {turns} timed to the first chunk.", {
                    turns: formatTurns(firstChunk.count),
                  })}
                >
                  {contentFilters.length > 0 && (
                    <>
                      {t("The other panels leave them out.")}
                      {GAP}
                      <FirstChunkLink />
                    </>
                  )}
                </FirstChunkNote>
              )}
            </div>
          </>
        );
      }}
    </Loaded>
  );
}
