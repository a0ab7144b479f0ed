// Starts the editor, in the room that the address names after its #, if any.

import load, { Start, start, wake } from "./editor.js";
import { takeDrops } from "./files.js";
import { findAbandoned } from "./keeping.js";
import { cover, onNews } from "./news.js";

const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));
const asked = new URLSearchParams(location.search);

async function begin() {
  if (!document.createElement("canvas").getContext("webgl2")) throw new Error("this browser has no WebGL 2");
  takeDrops(canvas);
  await load({ module_or_path: new URL("editor_bg.wasm", import.meta.url) });
  const options = new Start();
  options.link = location.hash ? location.origin + location.pathname + location.hash : undefined;
  options.name = asked.get("name") ?? undefined;
  options.watches = asked.has("watch");
  options.traces = asked.has("trace");
  options.is_touch = matchMedia("(pointer: coarse)").matches;
  await start(canvas, options, options.watches ? undefined : await findAbandoned());
  onNews(() => wake(document.hidden));
  cover(undefined);
  canvas.focus();
}

// Another link is another room. Ctrl-click opens a menu on macOS.
addEventListener("hashchange", () => location.reload());
addEventListener("contextmenu", (event) => event.preventDefault());
// The browser would save the page, or open a file in its place.
addEventListener(
  "keydown",
  (event) => (event.ctrlKey || event.metaKey) && /^[soe]$/i.test(event.key) && event.preventDefault(),
  true,
);
// eframe would take each finger both as a touch and as a mouse.
for (const kind of /** @type {const} */ (["pointerdown", "pointerup"])) {
  addEventListener(kind, (event) => event.pointerType === "touch" && event.stopPropagation(), true);
}
canvas.addEventListener("webglcontextlost", () => cover("The browser has stopped the graphics. Reload to go on."));

begin().catch((cause) => cover(`Marionette cannot start: ${cause.message ?? cause}`));
