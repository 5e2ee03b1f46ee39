import { useAddress } from "../address/address";
import { Link } from "../address/Link";
import { useFeltSlow } from "../api/queries";
import { CsvButton } from "../csv/CsvButton";
import { turnCells } from "../csv/cells";
import { formatMoment } from "../format/time";
import { useScopeLinks } from "../scope/scope";
import { PAGE_SIZE, Pager } from "../turns/Pager";
import { describeSetting } from "../turns/setting";
import { Loaded } from "../ui/Loaded";
import { Panel } from "../ui/Panel";
import type { FeltSlowList } from "./types";
import "./diagnosis.css";

const LEAD = "Turns that people marked as slow, newest first.";
const LATEST = 5;

/** The latest few, and nothing where nobody has marked a turn. */
export function FeltSlow() {
  const { data } = useFeltSlow({ limit: LATEST });
  const { page } = useScopeLinks();
  if (!data?.total) return null;
  return (
    <Panel
      title="Felt slow"
      lead={LEAD}
      controls={data.total > LATEST && <Link href={page("/felt-slow")}>See all</Link>}
    >
      <Table turns={data.turns} />
    </Panel>
  );
}

export function FeltSlowPage() {
  const offset = Math.max(Number.parseInt(useAddress().params.get("offset") ?? "", 10) || 0, 0);
  return (
    <Panel title="Felt slow" lead={LEAD}>
      <title>Felt slow · Tokenglass</title>
      <Loaded query={useFeltSlow({ offset, limit: PAGE_SIZE })} height={480}>
        {({ total, turns }) =>
          total === 0 ? (
            <p className="muted">
              None in this range. A page marks its last turn with <code>tokenglass.feltSlow()</code>
              .
            </p>
          ) : (
            <>
              <Table turns={turns} />
              <Pager offset={offset} total={total} />
            </>
          )
        }
      </Loaded>
    </Panel>
  );
}

function Table({ turns }: { turns: FeltSlowList["turns"] }) {
  const { page } = useScopeLinks();
  const rows = () =>
    turns.map((turn) => ({
      cause: turn.verdict?.cause,
      verdict: turn.verdict?.sentence,
      ...turnCells(turn),
    }));
  return (
    <>
      <table className="ruled felt-slow" aria-label="Turns that felt slow">
        <thead>
          <tr>
            <th scope="col">Started</th>
            <th scope="col">Verdict</th>
            <th scope="col" className="wide-only">
              Setting
            </th>
          </tr>
        </thead>
        <tbody>
          {turns.map((turn) => (
            <tr key={turn.id} data-cause={turn.verdict?.cause}>
              <th scope="row">
                <Link href={page(`/turns/${turn.id}`)}>{formatMoment(turn.started_at)}</Link>
              </th>
              <td>{turn.verdict?.sentence}</td>
              <td className="muted wide-only">{describeSetting(turn)}</td>
            </tr>
          ))}
        </tbody>
      </table>
      <CsvButton label="Felt slow" rows={rows} />
    </>
  );
}
