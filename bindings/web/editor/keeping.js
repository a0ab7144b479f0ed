// What the browser keeps: each tab's unsaved work in IndexedDB, and the user's own poses and strings in localStorage.
//
// A tab holds a lock named for its work. The browser frees that however the tab ends, so work whose lock is free was
// abandoned.

import { tell } from "./news.js";

/** @typedef {import("./files.js").Given} Given */
/** @typedef {{ id: string, project: Uint8Array, origin?: string, time: number }} Kept */

/** Of the database. */
const VERSION = 1;
const OWN = "marionette:1:";
const id = `${Date.now()}-${crypto.getRandomValues(new Uint32Array(1))}`;

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
const outcome = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

const database = (async () => {
  const request = indexedDB.open("marionette", VERSION);
  request.onupgradeneeded = () => {
    request.result.createObjectStore("work", { keyPath: "id" });
    request.result.createObjectStore("files");
  };
  return outcome(request);
})();

/** Whether this tab has got the lock, which it then holds for good. A page without TLS has no locks, unless on loopback. */
const claim = (/** @type {string} */ name) =>
  new Promise((resolve) => {
    if (!navigator.locks) return resolve(true);
    navigator.locks.request(`marionette:${name}`, { ifAvailable: true }, (lock) => {
      resolve(lock !== null);
      return lock && new Promise(() => {});
    });
  });

/** Whether the last change was made. */
let changes = claim(id);

/** Makes a change whole or not at all, after the earlier ones. It is told whether the one before was made. */
function change(/** @type {(work: IDBObjectStore, files: IDBObjectStore, follows: boolean) => void} */ edit) {
  changes = changes.then(async (follows) => {
    try {
      const deal = (await database).transaction(["work", "files"], "readwrite");
      edit(deal.objectStore("work"), deal.objectStore("files"), follows);
      await new Promise((resolve, reject) => {
        deal.oncomplete = resolve;
        deal.onabort = () => reject(deal.error);
      });
      return true;
    } catch (cause) {
      const { name, message } = /** @type {Error} */ (cause);
      if (follows) tell(`Autosave has stopped, so save often. The browser says: ${message || name}`);
      return false;
    }
  });
}

/** @type {{ files: Given[], isNew: boolean }} What this tab's work was read from. */
let sources = { files: [], isNew: true };

/**
 * @param {Uint8Array} bytes
 * @param {string | undefined} origin
 * @param {Given[] | undefined} given If they have changed.
 */
export function keep(bytes, origin, given) {
  if (given) sources = { files: given, isNew: true };
  const [project, own] = [bytes.slice(), sources];
  change((work, files, follows) => {
    // Without locks, another tab may have taken the last copy away.
    const count = files.count(id);
    const isDue = own.isNew || !follows;
    count.onsuccess = () => (isDue || count.result === 0) && files.put(own.files, id);
    own.isNew = false;
    work.put({ id, project, origin, time: Date.now() });
  });
}

const remove = (/** @type {string} */ key, /** @type {IDBObjectStore[]} */ stores) =>
  stores.map((it) => it.delete(key));

export const forget = () => change((work, files) => remove(id, [work, files]));

/** Not if this tab's own copy of it could not be written. */
export const discard = (/** @type {Kept} */ old) =>
  change((work, files, follows) => follows && remove(old.id, [work, files]));

/** The newest work that was left, with its files and its age in seconds. */
export async function findAbandoned() {
  try {
    const store = async (/** @type {string} */ name) => (await database).transaction(name).objectStore(name);
    /** @type {Kept[]} */
    const all = await outcome((await store("work")).getAll());
    for (const work of all.sort((a, b) => b.time - a.time)) {
      if (!(await claim(work.id))) continue;
      const files = await outcome((await store("files")).get(work.id));
      return { ...work, files: files ?? [], age: (Date.now() - work.time) / 1000 };
    }
  } catch (cause) {
    tell(`There is no autosave, so save often. The browser says: ${/** @type {Error} */ (cause).message}`);
  }
}

export const ownPaths = () =>
  Object.keys(localStorage).flatMap((key) => (key.startsWith(OWN) ? [key.slice(OWN.length)] : []));

export function readOwn(/** @type {string} */ path) {
  try {
    return localStorage.getItem(OWN + path);
  } catch {
    // A browser that forbids storage has none. Writing says so.
    return null;
  }
}

/** With no text, removes it. */
export function writeOwn(/** @type {string} */ path, /** @type {string | undefined} */ text) {
  if (text === undefined) localStorage.removeItem(OWN + path);
  else localStorage.setItem(OWN + path, text);
}
