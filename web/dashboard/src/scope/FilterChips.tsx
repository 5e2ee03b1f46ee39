import { useCatalogue } from "../api/catalogue";
import { t } from "../language/translate";
import { Chip } from "./Chip";
import { splitFilter, useScope, useScopeLinks } from "./scope";

export function FilterChips() {
  const { filters } = useScope();
  const { rescoped } = useScopeLinks();
  const catalogue = useCatalogue();
  return filters.map((filter) => {
    const [dimension, value] = splitFilter(filter);
    return (
      <Chip
        key={filter}
        action={t("Remove filter")}
        text={t("{title}: {value}", {
          title: catalogue.dimension(dimension).title,
          value: value || t("not set"),
        })}
        href={rescoped({ filters: filters.filter((other) => other !== filter) })}
      />
    );
  });
}
