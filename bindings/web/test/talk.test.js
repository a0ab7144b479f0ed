// The talking page, with the mannequin and with each VRM that MARIONETTE_MODELS lists. PICTURES names a folder for
// screenshots.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { basename, delimiter, join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";
import { startBrowser } from "./browser.js";
import { distance } from "./figure.js";
import { takeOverFrames } from "./visit.js";

const [WIDTH, HEIGHT] = [640, 560];
const TEXT = "Hello there! Did anybody animate this? No, NOT one key. It is all read from the words!";

const { page, origin, errors, close } = await startBrowser({ width: WIDTH, height: HEIGHT });
const { mouse, keyboard } = page;
after(close);
await page.addInitScript(takeOverFrames);

const inPage = (/** @type {string} */ name) => fileURLToPath(new URL(`../page/${name}`, import.meta.url));
const vrms = (process.env.MARIONETTE_MODELS ?? "").split(delimiter).filter((file) => file.endsWith(".vrm"));

test("the page's own code is under 30 lines", () => {
  assert.ok(readFileSync(inPage("talk.js"), "utf8").trim().split("\n").length < 30);
});

for (const file of [inPage("mannequin.glb"), ...vrms]) {
  test(basename(file), async (t) => {
    await page.route("**/page/chosen", (route) => route.fulfill({ path: file }));
    await page.goto(`${origin}/page/talk.html?model=chosen`);
    /** @type {import("playwright-core").JSHandle<typeof import("./talk-probe.js")>} */
    const probe = await page.evaluateHandle("import('/test/talk-probe.js')");
    const watch = (/** @type {number} */ frames) => probe.evaluate((it, count) => it.watch(count), frames);
    const picture = async (/** @type {string} */ name) => {
      if (!process.env.PICTURES) return;
      await probe.evaluate((it) => void it.pixels());
      await page.screenshot({ path: join(process.env.PICTURES, `${basename(file)}-${name}.png`) });
    };

    await t.test("it looks at the pointer", async (t) => {
      for (const [x, y] of [
        [40, 60],
        [WIDTH - 40, HEIGHT - 60],
        [WIDTH / 2, 150],
      ]) {
        await mouse.move(x, y);
        await watch(120);
        const { miss, turn } = await probe.evaluate((it, at) => it.facing(at), [x, y]);
        t.diagnostic(`the head has turned ${turn.toFixed(1)}°, and misses by ${miss.toFixed(1)}°`);
        assert.ok(miss < 5 && (x === WIDTH / 2 || turn > 15));
        await picture(`look-${x}`);
      }
    });

    await t.test("it blinks", async (t) => {
      const blink = await probe.evaluate((it) => it.blink());
      if (!blink) return t.skip("it has no eyelids");
      await picture("blink");
      const later = await watch(30);
      t.diagnostic(`the lids reach ${blink.shut.toFixed(2)}, which changes ${blink.pixels} pixels`);
      assert.ok(blink.shut > 0.9 && blink.pixels > 10 && Math.min(...later.map(({ lids }) => lids)) < 0.1);
    });

    await t.test("it speaks a streamed answer, and stops within 0.2 s when cut short", async (t) => {
      if (file.endsWith(".vrm")) return t.skip("its targets have other names");
      const jaw = (/** @type {number} */ frames) => probe.evaluate((it, count) => it.jaw(count), frames);
      const stream = () => probe.evaluate((it) => it.stream());
      await stream();
      const first = await jaw(25);
      await stream();
      await stream();
      const open = [...first, ...(await jaw(45))];
      assert.ok([10, 40, 69].every((frame) => open[frame] > 0.15) && open[20] < 0.02 && open[50] < 0.02, `${open}`);
      await probe.evaluate((it) => it.cutShort());
      const frames = (await jaw(60)).map((value) => value > 0.02).lastIndexOf(true) + 2;
      t.diagnostic(`the mouth is shut after ${frames} frames`);
      assert.ok(frames <= 12);
      await watch(240);
    });

    await t.test("it gestures to typed text while it is dragged", async (t) => {
      const [{ held }] = await watch(1);
      const goal = [held[0] + 40, held[1] - 130];
      await keyboard.down("Control");
      await mouse.move(held[0], held[1]);
      await mouse.down();
      await keyboard.up("Control");
      await mouse.move(goal[0], goal[1], { steps: 3 });
      await watch(150);
      const silent = await watch(120);
      await page.focus("input");
      await keyboard.insertText(TEXT);
      await keyboard.press("Enter");
      const speaking = [];
      for (const part of [1, 2, 3, 4]) {
        speaking.push(...(await watch(75)));
        await picture(`talk-${part}`);
      }
      await mouse.up();
      const [still, gesture] = [silent, speaking].map((frames) =>
        Math.max(...frames.map(({ free }) => distance(free, frames[0].free))),
      );
      const slip = Math.max(...speaking.map(({ held }) => distance(held, goal)));
      const [millimetres, quiet] = [gesture, still].map((metres) => Math.round(1000 * metres));
      t.diagnostic(
        `the free hand moves ${millimetres} mm, or ${quiet} in silence; the held one, ${slip.toFixed(2)} px`,
      );
      assert.ok(gesture > 0.1 && gesture > 3 * still && slip < 2);
    });
    assert.deepEqual(errors.splice(0), []);
  });
}
