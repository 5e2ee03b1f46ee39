import { byId } from "../page";

const form = byId<HTMLFormElement>("switches");
const inputs = Array.from(form.querySelectorAll("input"));

export interface Switches {
  remedies: string[];
  strict: boolean;
  silence_ms: number;
  delays: Record<string, number>;
}

/** Sets the form from the page's URL, and keeps the URL in step with it. */
export function bindSwitches(onChange: () => void): void {
  const query = new URLSearchParams(location.search);
  for (const input of inputs) {
    const given = query
      .getAll(input.name)
      .join()
      .toLowerCase()
      .split(/\s*,\s*/);
    if (input.type === "checkbox")
      input.checked = given.includes(input.value) || given.includes("all");
    else if (given[0]) input.value = given[0];
  }
  const settle = () => {
    for (const input of inputs) if (input.type === "number") input.value = `${amountOf(input)}`;
  };
  settle();

  form.addEventListener("change", () => {
    settle();
    for (const { name } of inputs) query.delete(name);
    for (const { name, value, defaultValue, checked } of inputs) {
      if (checked || value !== defaultValue) query.append(name, value);
    }
    history.replaceState(null, "", `?${query}`);
    onChange();
  });
}

export function readSwitches(): Switches {
  const values = new FormData(form);
  const delays = Array.from(byId("delays").querySelectorAll("input:enabled"), (input) => {
    const { name } = input as HTMLInputElement;
    return [name, amountOf(input as HTMLInputElement)];
  });
  return {
    remedies: values.getAll("remedies").map(String),
    strict: values.has("strict"),
    silence_ms: amountOf(form.elements.namedItem("silence") as HTMLInputElement),
    delays: Object.fromEntries(delays),
  };
}

/** The nearest whole number that the field allows. */
function amountOf({ value, defaultValue, min, max }: HTMLInputElement): number {
  return Math.min(Number(max), Math.max(Number(min), Math.round(Number(value || defaultValue))));
}
