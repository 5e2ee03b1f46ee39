import { Link } from "../address/Link";
import { useCatalogue } from "../api/catalogue";
import type { Turn } from "../api/types";
import { isServerOnly } from "../backend/witnesses";
import { t } from "../language/translate";
import { toSource, useScopeLinks } from "../scope/scope";
import { Value } from "../stats/Value";
import { type Fact, Facts } from "../ui/Facts";
import { Panel } from "../ui/Panel";
import { FLAG_NOTES } from "./TurnNotes";

const DEVICE_AND_NETWORK = [
  "device",
  "browser",
  "os",
  "gpu",
  "memory",
  "network",
  "region",
  "protocol",
  "connection",
];

export function TurnDimensions({ turn }: { turn: Turn }) {
  const { dimensions } = turn;
  const catalogue = useCatalogue();
  const { page } = useScopeLinks();
  const source = toSource(dimensions.source);

  const ofDevice = isServerOnly(turn) ? [] : DEVICE_AND_NETWORK;
  const isUnraisedFlag = (name: string) => name in FLAG_NOTES && dimensions[name] === "false";

  // Catalogue order first, then any tag that the catalogue has not listed.
  const known = catalogue.dimensions.map(({ name }) => name);
  const others = [...new Set([...known, ...Object.keys(dimensions)])].filter(
    (name) => name in dimensions && !ofDevice.includes(name) && !isUnraisedFlag(name),
  );

  function fact(name: string): Fact {
    const dimension = catalogue.dimension(name);
    const value = dimensions[name];
    if (value === undefined) return { ...dimension, value: <Value value={undefined} /> };
    if (name === "memory" && Number(value) > 0) return { ...dimension, value: `${value} GB` };
    if (!dimension.identifier) return { ...dimension, value };
    const relatives = page("/turns", { source, filters: [`${name}:${value}`] });
    return { ...dimension, value: <Link href={relatives}>{value}</Link> };
  }

  return (
    <>
      {ofDevice.length > 0 && (
        <Panel title={t("Device and network")}>
          <Facts facts={ofDevice.map(fact)} />
        </Panel>
      )}
      <Panel title={t("About this turn")}>
        <Facts facts={others.map(fact)} />
      </Panel>
    </>
  );
}
