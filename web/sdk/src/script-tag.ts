import { safe } from "./host";
import { start } from "./start";
import type { Options } from "./types";

const { src, dataset } = document.currentScript as HTMLScriptElement;

/** Each `data-` attribute is the option of its name, and a later `init` starts from them. */
const init = safe((options?: Options) => {
  const { match, reply, feature, ...attributes } = dataset;
  const own = Object.entries(attributes)
    // Frameworks put attributes of their own on script tags.
    .filter(([name]) =>
      /^(app|release|environment|region|user|session|endpoint|sampleRate|trace|gpu|debug)$/.test(
        name,
      ),
    )
    .map(([name, value]) => [name, value === "false" ? false : value === "true" || value || true]);
  const glass = start({
    // The collector is wherever this script came from, also behind a path prefix.
    endpoint: new URL(".", src).href,
    watch: [{ match, reply, feature }],
    ...Object.fromEntries(own),
    ...options,
  });
  Object.assign(window, { tokenglass: Object.assign(glass, { init }) });
  return glass;
});
init();
