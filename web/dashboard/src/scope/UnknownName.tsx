import { useAddress } from "../address/address";
import { Link } from "../address/Link";
import { useCatalogue } from "../api/catalogue";
import { rich, t } from "../language/translate";
import { Empty } from "../ui/Empty";
import { PageTitle } from "../ui/PageTitle";
import { splitFilter, toSource } from "./scope";

type Parameter = [name: string, value: string];

/** The first parameter of the address that names no metric, dimension or source. */
export function useUnknownName(): Parameter | undefined {
  const { metrics, dimensions } = useCatalogue();
  const isMetric = (value: string) => metrics.some(({ name }) => name === value);
  // The catalogue lists a tag only once a turn has it.
  const isDimension = (value: string) =>
    value.startsWith("tag.") || dimensions.some(({ name }) => name === value);

  function isKnown([name, value]: Parameter): boolean {
    if (name === "metric") return isMetric(value);
    if (name === "sort") return value === "started_at" || isMetric(value);
    if (name === "by") return isDimension(value);
    if (name === "between") return value === "period" || isDimension(value);
    if (name !== "where") return true;
    const [dimension, label] = splitFilter(value);
    return dimension === "source" ? toSource(label) !== undefined : isDimension(dimension);
  }
  return [...useAddress().params].find((parameter) => parameter[1] !== "" && !isKnown(parameter));
}

/** Said once, where every panel would fail alike, or show the turns of another source. */
export function UnknownName({ parameter: [name, value] }: { parameter: Parameter }) {
  const { params, hrefWith } = useAddress();
  const title = t("The address has an unknown name");
  return (
    <Empty title={title} isWholePage>
      <PageTitle title={title} />
      <p className="muted">
        {rich("{parameter} names no metric, dimension or source that this collector knows.", {
          parameter: <code>{`${name}=${value}`}</code>,
        })}
      </p>
      <Link
        className="button"
        href={hrefWith({ [name]: params.getAll(name).filter((other) => other !== value) })}
      >
        {t("Leave it out")}
      </Link>
    </Empty>
  );
}
