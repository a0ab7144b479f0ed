// What the editor and the page tell each other.

const status = /** @type {HTMLElement} */ (document.querySelector("p"));
/** @type {string[]} */
const troubles = [];
let listener = () => {};
let isUnsaved = false;

export function onNews(/** @type {() => void} */ wake) {
  listener = wake;
}

/** Has the editor look at what has come, and show the user any trouble. */
export function tell(trouble = "") {
  if (trouble) troubles.push(trouble);
  listener();
}

export const takeTrouble = () => troubles.shift();

/** Shows words in place of the editor, or takes them away. */
export function cover(/** @type {string | undefined} */ words) {
  status.hidden = !words;
  status.textContent = words ?? "";
}

export function announce(/** @type {string} */ title, /** @type {boolean} */ unsaved) {
  if (document.title !== title) document.title = title;
  isUnsaved = unsaved;
}

/** For a script on the page that follows the room. */
export function trace(/** @type {string} */ frame) {
  dispatchEvent(new CustomEvent("marionette-frame", { detail: JSON.parse(frame) }));
}

export function crashed(/** @type {string} */ cause) {
  listener = () => {};
  isUnsaved = false;
  console.error(cause);
  cover(`Marionette has stopped on a fault of its own. Reload to recover your work.\n\n${cause}`);
}

addEventListener("beforeunload", (event) => isUnsaved && event.preventDefault());
