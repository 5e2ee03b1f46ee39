import { useAddress } from "../address/address";
import { LANGUAGES, language } from "./language";

/** Loads the page anew. The address holds the view, so nothing is lost. */
export function LanguageSwitch() {
  const { hrefWith } = useAddress();
  const other = language === "en" ? "zh" : "en";
  return (
    <button
      type="button"
      className="button quiet"
      lang={LANGUAGES[other].tag}
      onClick={() => location.replace(hrefWith({ lang: other }))}
    >
      {LANGUAGES[other].name}
    </button>
  );
}
