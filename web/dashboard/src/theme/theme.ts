import { createStore } from "../ui/createStore";
import { recall, remember } from "../ui/remembered";

type Theme = "light" | "dark";

const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
const systemTheme = (): Theme => (systemIsDark.matches ? "dark" : "light");

export const theme = createStore(systemTheme());

/** Shows the theme that was chosen last, or else follows the system's. */
export function restoreTheme() {
  const showPreferred = () => show(readChoice() ?? systemTheme());
  systemIsDark.addEventListener("change", showPreferred);
  showPreferred();
}

/** Choosing the system's own theme goes back to following the system. */
export function chooseTheme(choice: Theme) {
  show(choice);
  remember("theme", choice === systemTheme() ? null : choice);
}

function readChoice(): Theme | undefined {
  const choice = recall("theme");
  return choice === "light" || choice === "dark" ? choice : undefined;
}

function show(next: Theme) {
  document.documentElement.dataset.theme = next;
  theme.set(next);
}
