// How any of the probe's scripts finds elements in the page.

/**
 * Looks into open shadow roots too.
 * @param {string} selector
 * @param {Document | ShadowRoot} root
 * @returns {HTMLElement[]}
 */
function all(selector, root = document) {
  const inner = [...root.querySelectorAll("*")].flatMap(({ shadowRoot }) =>
    shadowRoot ? all(selector, shadowRoot) : [],
  );
  return [.../** @type {NodeListOf<HTMLElement>} */ (root.querySelectorAll(selector)), ...inner];
}

/** @param {HTMLElement} element */
const isUsable = (element) =>
  element.checkVisibility({ visibilityProperty: true }) &&
  element.getBoundingClientRect().width > 1 &&
  !element.matches(":disabled, [readonly], [aria-disabled=true], [inert] *");

// biome-ignore lint/correctness/noUnusedVariables: the script after this one hands it to the probe.
const elementCommands = {
  /** Gives null for what is no selector. @param {string} selector */
  count(selector) {
    try {
      return all(selector).length;
    } catch {
      return null;
    }
  },

  /** @param {string} selector */
  centre(selector) {
    const button = all(selector).findLast(isUsable);
    if (!button) return null;
    button.scrollIntoView({ block: "nearest", behavior: "instant" });
    const { x, y, width, height } = button.getBoundingClientRect();
    return { x: x + width / 2, y: y + height / 2 };
  },

  describe: () => ({
    status: Reflect.get(performance.getEntriesByType("navigation")[0] ?? {}, "responseStatus"),
    asksForPassword: all("input[type=password]").some(isUsable),
    hasFrames: all("iframe").some(isUsable),
  }),
};
