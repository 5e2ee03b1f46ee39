// What the probe does inside the page. `injection.rs` puts this after `elements.js`.

const FIELDS =
  "textarea, input:not([type]), input[type=text], input[type=search], " +
  "[contenteditable]:not([contenteditable=false])";
const CHAT_WORDS = /message|chat|ask|prompt|question|composer/i;
const OTHER_WORDS = /search|filter|system|e-?mail|user.?name|log.?in/i;

/** @param {HTMLElement} field */
function likeness(field) {
  const names = ["id", "name", "type", "placeholder", "data-placeholder", "aria-label"];
  const words = names.map((name) => field.getAttribute(name)).join(" ");
  return (
    4 * Number(CHAT_WORDS.test(words)) -
    6 * Number(OTHER_WORDS.test(words)) +
    2 * Number(!field.matches("input")) +
    Number(field.matches(":focus"))
  );
}

/** @type {HTMLElement | undefined} */
let field;

// biome-ignore lint/correctness/noUnusedVariables: the script around this one hands it to the probe.
const commands = {
  ...elementCommands,

  /** Selects what the box holds, so that typing replaces it. @param {string | null} selector */
  focus(selector) {
    // A name in a login form must not be taken for a message.
    const found = selector
      ? all(selector).flatMap((box) =>
          box.matches(FIELDS) ? box : [...box.querySelectorAll(FIELDS)],
        )
      : all(FIELDS).filter(
          (box) => !box.matches("form:has([type=password]) *") && likeness(box) >= 0,
        );
    // The sort is stable, so of equals the last on the page wins.
    field = /** @type {HTMLElement[]} */ (found)
      .filter(isUsable)
      .sort((a, b) => likeness(a) - likeness(b))
      .at(-1);
    if (!field) return null;
    field.focus();
    if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) field.select();
    else getSelection()?.selectAllChildren(field);
    // The page's own SDK, if it has one, must not count the probe among its users.
    Reflect.get(window, Symbol.for("tokenglass"))?.setContext({ source: "probe" });
    return true;
  },

  holdsText: () =>
    !!(field?.isConnected && (Reflect.get(field, "value") ?? field.textContent).trim()),
};
