import { useAddress } from "../address/address";
import { Link } from "../address/Link";
import { useTurns } from "../api/queries";
import type { Kind } from "../api/types";
import { isServerOnly, pageTurns, useWitnesses } from "../backend/witnesses";
import { t } from "../language/translate";
import { useCountOfKind } from "../scope/kinds";
import { NoMatches } from "../scope/NoMatches";
import { KindContext } from "../scope/narrowing";
import { Loaded } from "../ui/Loaded";
import { PageTitle } from "../ui/PageTitle";
import { PAGE_SIZE, useOffset, useSorting } from "./listing";
import { Pager } from "./Pager";
import { SearchBox } from "./SearchBox";

import { TurnsTable } from "./TurnsTable";
import "./turns.css";

const KINDS = [
  { kind: "chat", title: t("Chat") },
  { kind: "voice", title: t("Voice") },
];

export function TurnsPage() {
  const { params } = useAddress();
  const q = params.get("q")?.trim() || undefined;
  const chat = useCountOfKind("chat", q);
  const voice = useCountOfKind("voice", q);
  const asked = params.get("kind") === "voice" || params.get("sort")?.startsWith("e2e.");
  const kind = voice !== 0 && (asked || (chat === 0 && voice !== undefined)) ? "voice" : "chat";
  return (
    <div className="panel">
      <PageTitle title={t("Turns")} />
      <div className="row spread">
        <div className="row">
          <h1 className="turns-title">{t("Turns")}</h1>
          {chat !== 0 && (voice ?? 0) > 0 && <KindSwitch current={kind} />}
        </div>
        <SearchBox />
      </div>
      <KindContext value={kind}>
        {chat === 0 && voice === 0 ? <NoMatches search={q} /> : <List q={q} />}
      </KindContext>
    </div>
  );
}

/** Chat and voice turns have different columns, so they are listed apart. */
function KindSwitch({ current }: { current: Kind }) {
  const { hrefWith } = useAddress();
  const unsorted = { sort: undefined, order: undefined, offset: undefined };
  return (
    <nav className="choices" aria-label={t("Kind")}>
      {KINDS.map(({ kind, title }) => (
        <Link
          key={kind}
          className="choice"
          href={hrefWith({ ...unsorted, kind })}
          aria-current={kind === current}
        >
          {title}
        </Link>
      ))}
    </nav>
  );
}

function List({ q }: { q?: string }) {
  const offset = useOffset();
  const list = useTurns({ ...useSorting(), q, offset, limit: PAGE_SIZE });
  const { witnesses } = useWitnesses();
  return (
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
                {t(
                  "A wait whose two halves did not join is listed twice: as the page's turn, and as server only. The overview counts it once.",
                )}
              </p>
            )}
          </>
        )
      }
    </Loaded>
  );
}
