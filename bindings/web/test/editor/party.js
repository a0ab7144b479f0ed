// Two pages and the viewer in one room, behind a bad network. Ada and Bo have the pages, and Cy the viewer.

import { spawn } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { launch } from "../browser.js";
import { writeAvatar } from "./models.js";
import { startProxy } from "./proxy.js";
import { program, serve, User } from "./user.js";

/** @typedef {{ name: string, own: boolean, time: number, dressed: boolean, balls: number[][], palm: number[] }} Person */
/** @typedef {{ time: number, people: Person[] }} Frame */

/** Where the panel's controls are. The first of the others is Bo to Ada, and Ada to Bo. */
const SEND_AVATAR = /** @type {const} */ ([410, 95]);
export const HAND = { ada: /** @type {const} */ ([512, 161]), bo: /** @type {const} */ ([512, 129]) };
export const LINE = /** @type {const} */ ([500, 540]);

export const distance = (/** @type {number[]} */ a, /** @type {number[]} */ b) =>
  Math.hypot(...a.map((x, axis) => x - b[axis]));
export const named = (/** @type {Frame | undefined} */ frame, /** @type {string} */ name) =>
  frame?.people.find((it) => it.name === name);

/** Gives up only so that a test which has failed does not hang. */
export async function until(/** @type {string} */ what, /** @type {() => Promise<unknown>} */ isSo) {
  for (let tries = 0; !(await isSo()); tries++) {
    if (tries > 900) throw new Error(`it never came about that ${what}`);
    await sleep(200);
  }
}

/** With no graphics card, three screens would get a few frames a second. So unless `draws`, the pixels are left out. */
export async function startParty({ draws = false, avatar = "" } = {}) {
  const [server, browser, folder] = [await serve(), await launch(), mkdtempSync(join(tmpdir(), "room-"))];
  const { link, stall } = await startProxy(server.link);
  /** @type {import("node:child_process").ChildProcess | undefined} */
  let viewer;
  const stop = async () => {
    viewer?.kill();
    server.stop();
    await browser.close();
    rmSync(folder, { recursive: true });
  };

  const arrive = async (/** @type {string} */ query, isDrawn = draws) => {
    const user = new User(await browser.newPage({ viewport: { width: 640, height: 600 } }));
    await user.page.addInitScript((isDrawn) => {
      /** @type {unknown[]} */
      const trace = [];
      Object.assign(window, { trace });
      addEventListener("marionette-frame", (event) => trace.push(/** @type {CustomEvent} */ (event).detail));
      const calls = [
        "drawArrays",
        "drawElements",
        "drawArraysInstanced",
        "drawElementsInstanced",
        "blitFramebuffer",
        "clear",
      ];
      for (const name of isDrawn ? [] : calls) Object.assign(WebGL2RenderingContext.prototype, { [name]() {} });
    }, isDrawn);
    await user.open(`${link.origin}/?trace&${query}${link.hash}`);
    /** @type {(last: number) => Promise<Frame[]>} */
    const frames = async (last) => JSON.parse(await user.page.evaluate(`JSON.stringify(trace.slice(${-last}))`));
    const sees = (/** @type {string} */ what, /** @type {(frame: Frame) => unknown} */ isSo) =>
      until(what, async () => (await frames(1)).some(isSo));
    return { user, frames, sees };
  };

  /** Ada wears an avatar, and sends it. */
  const gather = async () => {
    const ada = await arrive("name=Ada");
    await ada.user.drop(avatar || writeAvatar(join(folder, "ada.vrm")));
    await ada.user.page.waitForFunction(() => !document.title.startsWith("mannequin"));
    await ada.user.frames();
    await ada.sees("Ada is back with her avatar", (it) => it.people.length === 1);
    await ada.user.click(...SEND_AVATAR);
    const bo = await arrive("name=Bo");
    await bo.sees("Bo has Ada's avatar", (it) => named(it, "Ada")?.dressed);

    const trace = join(folder, "trace");
    const env = {
      ...process.env,
      HOME: folder,
      XDG_STATE_HOME: folder,
      XDG_DATA_HOME: folder,
      ...(draws ? {} : { LP_NO_RAST: "1" }),
    };
    viewer = spawn(program, ["join", `${link}`, "--name", "Cy", "--trace", trace], { env, stdio: "inherit" });
    const lines = () => (existsSync(trace) ? readFileSync(trace, "utf8").split("\n").slice(0, -1) : []);
    const cy = {
      frames: async (/** @type {number} */ last) =>
        lines()
          .slice(-last)
          .map((it) => /** @type {Frame} */ (JSON.parse(it))),
    };
    const latest = () => Promise.all([ada, bo, cy].map(async (it) => (await it.frames(1))[0]));
    await until("all see all", async () => (await latest()).every((it) => it?.people.length === 3));
    return { ada, bo, cy, latest };
  };
  return { gather, arrive, stall, stop };
}

/** Metres between Ada's palm and Bo's. */
export const betweenPalms = (/** @type {Frame} */ frame) =>
  distance(named(frame, "Ada")?.palm ?? [9], named(frame, "Bo")?.palm ?? [0]);
