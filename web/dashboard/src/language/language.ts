// The language is fixed while the page lives, so any module may translate as it loads.

import { toSearch } from "../address/params";
import { recall, remember } from "../ui/remembered";

export type Language = "en" | "zh";

export const LANGUAGES = {
  en: { tag: "en", name: "English" },
  zh: { tag: "zh-CN", name: "中文" },
} as const;

const toLanguage = (tag: string | null) =>
  (["en", "zh"] as const).find((code) => tag?.toLowerCase().split("-")[0] === code);

/** Takes `lang` out of the address, so that a shared view opens in its reader's own language. */
function takeFromAddress(): Language | undefined {
  const address = new URL(location.href);
  const asked = toLanguage(address.searchParams.get("lang"));
  if (asked) {
    remember("language", asked);
    address.search = toSearch({ lang: undefined }, address.search);
    history.replaceState(null, "", address);
  }
  return asked;
}

export const language: Language =
  takeFromAddress() ??
  toLanguage(recall("language")) ??
  navigator.languages.map(toLanguage).find(Boolean) ??
  "en";

/** For dates and numbers. English follows the reader's region, as in "25 Dec" for en-GB. */
export const locale =
  (language === "en" && navigator.languages.find((tag) => /^en(-[A-Z]{2})?$/.test(tag))) ||
  LANGUAGES[language].tag;
