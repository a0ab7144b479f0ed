// Files that come by drop or picker, and leave as downloads. None is sent anywhere.

import { tell } from "./news.js";

/** Of one drop: a model with all its textures is far less. */
const MOST_FILES = 2000;
const MOST_BYTES = 512 * 2 ** 20;

/** A file's content, and its path within what was dropped. */
export class Given {
  constructor(/** @type {string} */ path, /** @type {Uint8Array} */ bytes) {
    this.path = path;
    // It may be a view of the editor's memory.
    this.bytes = bytes.slice();
  }
}

/** @typedef {[path: string, file: File]} Named */

/** Gives none if they cannot all be read, and tells the user why. */
async function read(/** @type {() => Promise<Named[]>} */ list) {
  try {
    const files = await list();
    const bytes = files.reduce((sum, [, file]) => sum + file.size, 0);
    if (bytes > MOST_BYTES) throw new Error(`they are over the limit of ${MOST_BYTES / 2 ** 20} MiB`);
    return await Promise.all(
      files.map(async ([path, file]) => new Given(path, new Uint8Array(await file.arrayBuffer()))),
    );
  } catch (cause) {
    tell(`The files cannot be read: ${/** @type {Error} */ (cause).message}`);
    return [];
  }
}

/** Adds a file, or all that is in a folder and not hidden. */
async function gather(/** @type {FileSystemEntry} */ entry, /** @type {Named[]} */ files) {
  if (files.length >= MOST_FILES) throw new Error(`they are more than ${MOST_FILES}`);
  if (entry.isFile) {
    const file = await new Promise((...ends) => /** @type {FileSystemFileEntry} */ (entry).file(...ends));
    files.push([entry.fullPath.slice(1), file]);
    return;
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const some = await new Promise((...ends) => reader.readEntries(...ends));
    if (some.length === 0) return;
    for (const inner of some) if (!inner.name.startsWith(".")) await gather(inner, files);
  }
}

/** @type {Given[][]} */
const dropped = [];
export const takeDropped = () => dropped.shift();

/** eframe would hand each file over in a frame of its own, and no folder. */
export function takeDrops(/** @type {HTMLCanvasElement} */ canvas) {
  const take = async (/** @type {DragEvent} */ event) => {
    event.preventDefault();
    event.stopPropagation();
    canvas.dispatchEvent(new DragEvent("dragleave"));
    const items = Array.from(event.dataTransfer?.items ?? [], (item) => ({
      entry: item.webkitGetAsEntry(),
      file: item.getAsFile(),
    }));
    const list = async () => {
      /** @type {Named[]} */
      const files = [];
      for (const { entry, file } of items) {
        if (entry?.isDirectory) await gather(entry, files);
        else if (file) files.push([file.name, file]);
      }
      return files;
    };
    dropped.push(await read(list));
    canvas.focus();
    tell();
  };
  addEventListener("dragover", (event) => event.preventDefault(), true);
  addEventListener("drop", take, true);
}

/** The system's own. It takes several files, since a model may need others. */
export class Picker {
  /** @type {Given[] | undefined} Once it has closed. */
  files;

  constructor() {
    // With no `accept`: iOS would refuse every extension that it does not know.
    const input = Object.assign(document.createElement("input"), { type: "file", multiple: true, hidden: true });
    const close = async () => {
      this.files = await read(async () => Array.from(input.files ?? [], (file) => [file.name, file]));
      input.remove();
      tell();
    };
    input.addEventListener("change", close);
    input.addEventListener("cancel", close);
    document.body.append(input);
    input.click();
  }
}

export function download(/** @type {string} */ name, /** @type {Uint8Array<ArrayBuffer>} */ bytes) {
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  // The browser may first ask where it goes.
  setTimeout(() => URL.revokeObjectURL(href), 600_000);
}

/** @type {Uint8Array[] | undefined} */
let fonts;

/** The font for further scripts is fetched when it is first wanted, and given once. */
export function takeFont(/** @type {boolean} */ isWanted) {
  if (isWanted && !fonts) {
    fonts = [];
    fetch("letters.ttc")
      .then(async (answer) => {
        // Some hosts answer with the page for a file that they lack.
        if (!answer.ok || answer.headers.get("content-type")?.includes("html")) throw new Error();
        fonts = [new Uint8Array(await answer.arrayBuffer())];
        tell();
      })
      .catch(() => tell("This page has no font for some of these letters."));
  }
  return fonts?.pop();
}
