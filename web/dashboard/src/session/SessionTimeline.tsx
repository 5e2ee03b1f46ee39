import { Link } from "../address/Link";
import { useCatalogue } from "../api/catalogue";
import type { Turn } from "../api/types";
import { Axis } from "../charts/Axis";
import { formatElapsed } from "../format/elapsed";
import { formatValue, percentOf } from "../format/value";
import { allPhases, phaseFill, phasesOf } from "../phases/phases";
import { useScopeLinks } from "../scope/scope";
import { OUTCOME_TITLES } from "../stats/outcomes";
import { waitOf } from "../voice/waits";

const STEPS_S = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 1800, 3600, 7200, 21_600, 86_400];
const MOST_STEPS = 6;
/** Leaves room for the last turn's bar and the last label. */
const MARGIN = 1.06;

/** The table beneath it has the same turns for the keyboard and for screen readers. */
export function SessionTimeline({ turns, origin }: { turns: Turn[]; origin: number }) {
  const phaseMetrics = allPhases(useCatalogue());
  const { page } = useScopeLinks();
  const bars = turns.map((turn) => ({
    turn,
    start: turn.started_at - origin,
    wait: turn.metrics[waitOf(turn)],
  }));
  const longest = Math.max(...bars.map(({ wait }) => wait ?? 0));
  const length = Math.max(1000, ...bars.map(({ start, wait }) => start + (wait ?? 0)));
  const end = length * MARGIN;
  const step = 1000 * (STEPS_S.find((one) => one * 1000 * MOST_STEPS >= length) ?? length / 1000);
  const ticks = Array.from({ length: Math.floor(length / step) + 1 }, (_, index) => ({
    left: percentOf(index * step, end),
    label: formatElapsed(index * step),
  }));

  return (
    <div aria-hidden="true">
      {longest > 0 && <p className="note">{formatValue(longest)}</p>}
      <div className="session-plot">
        {bars.map(({ turn, start, wait }) => (
          <Link
            key={turn.id}
            className="session-bar"
            href={page(`/turns/${turn.id}`)}
            tabIndex={-1}
            title={[formatElapsed(start), formatValue(wait), OUTCOME_TITLES[turn.outcome]].join(
              " · ",
            )}
            data-timed={wait !== undefined}
            style={{
              left: percentOf(start, end),
              width: percentOf(wait ?? 0, end),
              height: percentOf(wait ?? 0, longest),
            }}
          >
            {phasesOf(turn, phaseMetrics).map(({ name, value }) => (
              <span key={name} style={{ flexGrow: value, background: phaseFill(name) }} />
            ))}
          </Link>
        ))}
      </div>
      <Axis ticks={ticks} />
    </div>
  );
}
