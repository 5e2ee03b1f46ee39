// The reader's choices. Where storage is blocked, one lasts until the page closes.

type Setting = "theme" | "language";

export function recall(setting: Setting): string | null {
  try {
    return localStorage.getItem(`tokenglass.${setting}`);
  } catch {
    return null;
  }
}

/** `null` forgets it. */
export function remember(setting: Setting, choice: string | null) {
  try {
    if (choice === null) localStorage.removeItem(`tokenglass.${setting}`);
    else localStorage.setItem(`tokenglass.${setting}`, choice);
  } catch {
    // The choice already shows.
  }
}
