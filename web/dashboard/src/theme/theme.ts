import { createStore } from "../ui/createStore";

type Theme = "light" | "dark";

const STORAGE_KEY = "tokenglass.theme";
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
  try {
    if (choice === systemTheme()) localStorage.removeItem(STORAGE_KEY);
    else localStorage.setItem(STORAGE_KEY, choice);
  } catch {
    // Where storage is blocked, the choice lasts until the page closes.
  }
}

function readChoice(): Theme | undefined {
  try {
    const choice = localStorage.getItem(STORAGE_KEY);
    return choice === "light" || choice === "dark" ? choice : undefined;
  } catch {
    return undefined;
  }
}

function show(next: Theme) {
  document.documentElement.dataset.theme = next;
  theme.set(next);
}
