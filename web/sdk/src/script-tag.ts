import { safe } from "./host";
import { start } from "./start";
import type { Options } from "./types";

const OWN_ATTRIBUTE =
  /^(app|release|environment|region|user|session|endpoint|sampleRate|trace|gpu|paintMarker|debug)$/;

/** Null where a tool has injected the script, and will call `init` itself. */
const tag = document.currentScript as HTMLScriptElement | null;

/** Each `data-` attribute is the option of its name, and a later `init` starts from them. */
const init = safe((options?: Options) => {
  const { match, reply, feature, ...attributes } = tag?.dataset ?? {};
  const own = Object.entries(attributes)
    // Frameworks put attributes of their own on script tags.
    .filter(([name]) => OWN_ATTRIBUTE.test(name))
    .map(([name, value]) => [
      name,
      /^(trace|gpu|paintMarker|debug)/.test(name) ? value !== "false" : value,
    ]);
  const glass = start({
    // The collector is wherever this script came from, also behind a path prefix.
    endpoint: tag?.src && new URL(".", tag.src).href,
    watch: [{ match, reply, feature }],
    ...Object.fromEntries(own),
    ...options,
  });
  if (!options?.isolated) publish(glass);
  return glass;
});

function publish(glass: object): void {
  Object.assign(window, { tokenglass: Object.assign(glass, { init }) });
}

if (tag) init();
else publish({});
