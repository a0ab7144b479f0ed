// Opens the three.js page, and gives it its frames by hand, so that no test depends on the machine's speed.

/** @typedef {import("spring-rig").Joint} Joint */

/** Runs in the page, before its own scripts. */
export function takeOverFrames() {
  /** @type {FrameRequestCallback[]} */
  const waiting = [];
  let time = 0;
  window.requestAnimationFrame = (callback) => waiting.push(callback);
  const runFrames = (/** @type {number} */ count) => {
    for (let frame = 0; frame < count; frame++) {
      time += 1000 / 60;
      for (const callback of waiting.splice(0)) callback(time);
    }
  };
  Object.assign(window, { runFrames });
}

/**
 * @param {import("playwright-core").Page} page
 * @param {string} origin
 */
export async function visit(page, origin) {
  await page.addInitScript(takeOverFrames);
  await page.goto(`${origin}/page/`);
  /** @type {import("playwright-core").JSHandle<typeof import("./probe.js")>} */
  const probe = await page.evaluateHandle("import('/test/probe.js')");
  const frames = (/** @type {number} */ count) => page.evaluate(`runFrames(${count})`);
  const message = async () => {
    await page.waitForFunction("!document.getElementById('message').textContent.startsWith('Opening')", null, {
      polling: 50,
    });
    await frames(2);
    return page.textContent("#message");
  };
  await message();
  return {
    probe,
    frames,
    inWorld: (/** @type {Joint} */ joint) => probe.evaluate((it, name) => it.inWorld(name), joint),
    onScreen: (/** @type {Joint} */ joint) => probe.evaluate((it, name) => it.onScreen(name), joint),
    /** Drags a file in from outside the window, and returns what the page then says. */
    async drop(/** @type {string} */ path) {
      const session = await page.context().newCDPSession(page);
      const data = { items: [], files: [path], dragOperationsMask: 1 };
      await page.evaluate("void (window.dropped = new Promise((done) => addEventListener('drop', () => done())))");
      for (const type of /** @type {const} */ (["dragEnter", "dragOver", "drop"])) {
        await session.send("Input.dispatchDragEvent", { type, x: 100, y: 200, data });
      }
      await page.evaluate("dropped");
      return message();
    },
  };
}
