import { useAddress } from "../address/address";
import { useTurns } from "../api/queries";
import { isServerOnly, pageTurns, useWitnesses } from "../backend/witnesses";
import { NoMatches } from "../scope/NoMatches";
import { Loaded } from "../ui/Loaded";
import { PAGE_SIZE, Pager } from "./Pager";
import { SearchBox } from "./SearchBox";
import { useSorting } from "./SortHeading";
import { TurnsTable } from "./TurnsTable";
import "./turns.css";

export function TurnsPage() {
  const { params } = useAddress();
  const q = params.get("q")?.trim() || undefined;
  const offset = Math.max(Number.parseInt(params.get("offset") ?? "", 10) || 0, 0);
  const list = useTurns({ ...useSorting(), q, offset, limit: PAGE_SIZE });
  const { witnesses } = useWitnesses();
  return (
    <div className="panel">
      <title>Turns · Tokenglass</title>
      <div className="row spread">
        <h1 className="turns-title">Turns</h1>
        <SearchBox />
      </div>
      <Loaded query={list} height={480}>
        {({ total, turns }) =>
          total === 0 ? (
            <NoMatches search={q} />
          ) : (
            <>
              <TurnsTable
                turns={turns}
                fromPages={witnesses ? pageTurns(witnesses) > 0 : !turns.every(isServerOnly)}
              />
              <Pager offset={offset} total={total} />
              {witnesses && witnesses.server > 0 && pageTurns(witnesses) > 0 && (
                <p className="note">
                  A wait whose two halves did not join is listed twice: as the page's turn, and as
                  server only. The overview counts it once.
                </p>
              )}
            </>
          )
        }
      </Loaded>
    </div>
  );
}
