import { t } from "../language/translate";
import { chooseTheme, theme } from "./theme";

export function ThemeToggle() {
  const other = theme.use() === "dark" ? "light" : "dark";
  const label = other === "dark" ? t("Switch to dark theme") : t("Switch to light theme");
  return (
    <button
      type="button"
      className="button quiet"
      aria-label={label}
      title={label}
      onClick={() => chooseTheme(other)}
    >
      <svg width="16" height="16" viewBox="0 0 16 16" aria-hidden="true">
        <circle cx="8" cy="8" r="6.5" fill="none" stroke="currentColor" strokeWidth="1.5" />
        <path d="M8 1.5a6.5 6.5 0 0 1 0 13z" fill="currentColor" />
      </svg>
    </button>
  );
}
