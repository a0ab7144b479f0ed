// Somebody at the editor's page, which `marionette serve` serves. MARIONETTE names that program.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { createInterface } from "node:readline";

export const program = process.env.MARIONETTE ?? "marionette";

export async function serve() {
  const server = spawn(program, ["serve", "--port", "0"], { stdio: ["ignore", "pipe", "ignore"] });
  const [link] = await once(createInterface(server.stdout), "line");
  return { link: new URL(link), stop: () => server.kill() };
}

export class User {
  /** @type {string[]} */
  errors = [];

  constructor(/** @type {import("playwright-core").Page} */ page) {
    this.page = page;
    page.setDefaultTimeout(120_000);
    page.on("pageerror", (error) => this.errors.push(error.message));
    // A fault of WebGL is only a warning.
    page.on(
      "console",
      (it) => (it.type() === "error" || /GL_INVALID|WebGL: INVALID/.test(it.text())) && this.errors.push(it.text()),
    );
    page.on("dialog", (dialog) => dialog.accept());
  }

  /** With no address, reloads. */
  async open(address = "") {
    await (address ? this.page.goto(address) : this.page.reload());
    await this.page.waitForSelector("p", { state: "hidden" });
    await this.frames(3);
  }

  frames(count = 2) {
    return this.page.evaluate(async (count) => {
      for (let frame = 0; frame < count; frame++) await new Promise(requestAnimationFrame);
    }, count);
  }

  titled(/** @type {string} */ title) {
    return this.page.waitForFunction((title) => document.title === `${title} - Marionette`, title);
  }

  /** Real files, as from a file manager. Chromium passes over a path that has `..` in it. */
  async drop(/** @type {string[]} */ ...paths) {
    const files = paths.map((path) => resolve(path));
    const session = await this.page.context().newCDPSession(this.page);
    for (const type of /** @type {const} */ (["dragEnter", "dragOver", "drop"])) {
      await session.send("Input.dispatchDragEvent", {
        type,
        x: 150,
        y: 200,
        data: { items: [], files, dragOperationsMask: 1 },
      });
    }
  }

  async press(/** @type {string[]} */ ...keys) {
    for (const key of keys) {
      await this.page.keyboard.press(key);
      await this.frames(3);
    }
  }

  async click(/** @type {number} */ x, /** @type {number} */ y) {
    await this.page.mouse.move(x, y);
    await this.frames();
    await this.page.mouse.click(x, y);
    await this.frames(4);
  }

  async pull(/** @type {number[]} */ [x, y], /** @type {number[]} */ [toX, toY]) {
    const { keyboard, mouse } = this.page;
    await keyboard.down("Control");
    await mouse.move(x, y);
    await this.frames();
    await mouse.down();
    await mouse.move(toX, toY, { steps: 4 });
    await this.frames(12);
    await mouse.up();
    await keyboard.up("Control");
    await this.frames(8);
  }

  /** Each finger goes from its first two numbers to its last two. */
  async swipe(/** @type {number[][]} */ ...fingers) {
    const session = await this.page.context().newCDPSession(this.page);
    for (const share of fingers[0].length > 2 ? [0, 0.25, 0.5, 0.75, 1, 1, 1] : [0]) {
      const touchPoints = fingers.map(([x, y, toX = x, toY = y], id) => ({
        x: x + share * (toX - x),
        y: y + share * (toY - y),
        id,
      }));
      await session.send("Input.dispatchTouchEvent", { type: share ? "touchMove" : "touchStart", touchPoints });
      await this.frames();
    }
    await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    await this.frames(8);
  }

  /** Opens a dialog, and takes its usual answers until a file comes. */
  async download(/** @type {string} */ key) {
    /** @type {import("playwright-core").Download[]} */
    const come = [];
    this.page.once("download", (it) => come.push(it));
    await this.press(key);
    for (let tries = 0; come.length === 0; tries++) {
      if (tries > 60) throw new Error("nothing was downloaded");
      await this.press("Enter");
    }
    return { name: come[0].suggestedFilename(), bytes: readFileSync(await come[0].path()) };
  }
}
