import { useFeltSlow } from "../api/queries";
import { rich, t } from "../language/translate";
import { PAGE_SIZE, useOffset } from "../turns/listing";
import { Pager } from "../turns/Pager";
import { Loaded } from "../ui/Loaded";
import { PageTitle } from "../ui/PageTitle";
import { Panel } from "../ui/Panel";
import { FeltSlowTable } from "./FeltSlowTable";

export function FeltSlowPage() {
  const offset = useOffset();
  return (
    <>
      <PageTitle title={t("Felt slow")} asHeading />
      <Panel title={t("Felt slow")} lead={t("Turns that people marked as slow, newest first.")}>
        <Loaded query={useFeltSlow({ offset, limit: PAGE_SIZE })} height={480}>
          {({ total, turns }) =>
            total === 0 ? (
              <p className="muted">
                {rich(
                  "None in this range. A page marks its last turn with `tokenglass.feltSlow()`.",
                )}
              </p>
            ) : (
              <>
                <FeltSlowTable turns={turns} />
                <Pager offset={offset} total={total} />
              </>
            )
          }
        </Loaded>
      </Panel>
    </>
  );
}
