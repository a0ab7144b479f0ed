import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, afterEach, test } from "node:test";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { startBrowser } from "./browser.js";
import { assertNear, distance, figure } from "./figure.js";
import { visit } from "./visit.js";
import { glbOf } from "./vrm.js";

const { page, origin, errors, close } = await startBrowser();
const folder = mkdtempSync(join(tmpdir(), "spring-rig-"));
after(async () => {
  rmSync(folder, { recursive: true });
  await close();
});
afterEach(() => assert.deepEqual(errors.splice(0), []));

const { probe, frames, inWorld, onScreen, drop } = await visit(page, origin);
const { mouse, keyboard } = page;
const eye = () => probe.evaluate(({ camera }) => camera.position.toArray());
const asleep = () => probe.evaluate(({ controls }) => controls.characters[0].puppet.isAsleep());

/** Takes the left wrist a little off centre, and checks that it stays under the pointer while the clip plays. */
async function dragWrist(/** @type {string} */ key) {
  const [[x, y], [headX, headY], camera] = [await onScreen("left_wrist"), await onScreen("head"), await eye()];
  await keyboard.down(key);
  await mouse.move(x + 2, y - 2);
  assert.equal(await probe.evaluate(({ controls }) => controls.hovered?.ball), "left_wrist");
  await mouse.down();
  await keyboard.up(key);
  await mouse.move(headX + 62, headY - 2, { steps: 3 });
  await frames(90);
  assertNear(await onScreen("left_wrist"), [headX + 60, headY], 1);

  const before = distance(await inWorld("left_wrist"), camera);
  await mouse.wheel(0, 200);
  await frames(90);
  assert.ok(distance(await inWorld("left_wrist"), camera) < before - 0.1);
  assertNear(await onScreen("left_wrist"), [headX + 60, headY], 1);
  assert.deepEqual(await eye(), camera);

  await mouse.up();
  await frames(400);
  assert.ok(await asleep());
}

test("the mannequin is drawn, and plays its clip", async () => {
  assert.ok((await probe.evaluate((it) => it.wood())) > 0.02);
  const before = await inWorld("head");
  await frames(60);
  assert.ok(distance(await inWorld("head"), before) > 0.001);
});

test("Ctrl-drag pulls a joint", () => dragWrist("Control"));
test("so does Cmd-drag", () => dragWrist("Meta"));

test("a right-click shoves away, and a right-drag shoves along itself", async () => {
  for (const [across, axis, sign] of [
    [0, 2, -1],
    [60, 0, 1],
  ]) {
    const [[x, y], before] = [await onScreen("chest"), await inWorld("chest")];
    await keyboard.down("Control");
    await mouse.move(x, y);
    await mouse.down({ button: "right" });
    await mouse.move(x + across, y);
    await mouse.up({ button: "right" });
    await keyboard.up("Control");
    await frames(10);
    assert.ok(sign * ((await inWorld("chest"))[axis] - before[axis]) > 0.03);
    await frames(400);
  }
});

test("a finger pulls with no key, and lets go when it is cancelled", async () => {
  const session = await page.context().newCDPSession(page);
  const [x, y] = await onScreen("left_wrist");
  await session.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [{ x, y }] });
  await session.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: [{ x: x + 30, y: y - 50 }] });
  await frames(90);
  assertNear(await onScreen("left_wrist"), [x + 30, y - 50], 1);
  await session.send("Input.dispatchTouchEvent", { type: "touchCancel", touchPoints: [] });
  await frames(400);
  assert.ok(await asleep());
});

test("a thrown body is stopped by the wall and gets up there, and a reset brings it back", async () => {
  const home = await inWorld("pelvis");
  await page.locator("#throw").dispatchEvent("click");
  await frames(900);
  const [, y, z] = await inWorld("pelvis");
  assert.ok(Math.abs(y - home[1]) < 0.05 && -1.7 < z && z < -0.5, `${y}, ${z}`);
  await page.locator("#reset").dispatchEvent("click");
  await frames(1);
  assertNear(await inWorld("pelvis"), home, 0.05);
});

test("a plain drag turns the camera, and leaves the body alone", async () => {
  const [[x, y], before] = [await onScreen("chest"), await eye()];
  await mouse.move(x, y);
  await mouse.down();
  await mouse.move(x + 15, y);
  assert.ok(await asleep());
  await mouse.up();
  assert.ok(distance(await eye(), before) > 0.5);
});

/** Writes a .glb that holds only JSON, and returns its path. */
function glb(/** @type {string} */ name, /** @type {object} */ content) {
  writeFileSync(join(folder, name), glbOf(content));
  return join(folder, name);
}

test("a dropped file that is no character is refused, as text, and the mannequin stays", async () => {
  writeFileSync(join(folder, "<b>notes.txt"), "hello");
  assert.match(`${await drop(join(folder, "<b>notes.txt"))}`, /^Cannot open <b>notes.txt: it is not a binary glTF/);
  assert.match(`${await drop(glb("crate.glb", { nodes: [{}] }))}`, /crate.glb: it is not a humanoid/);
  assert.equal(await page.locator("#clip option:checked").textContent(), "Idle");
  assert.ok(await asleep());
});

test("a dropped character in centimetres, facing away, can be dragged", async () => {
  const bones = figure();
  const nodes = bones.map(({ name, translation: [x, y, z] }, index) => {
    const children = bones.flatMap(({ parent }, child) => (parent === index ? [child] : []));
    return { name, children, translation: [-100 * x, 100 * y, -100 * z] };
  });
  assert.equal(await drop(glb("figure.glb", { nodes })), "");
  assert.equal(await page.locator("#clip option").count(), 1);
  await dragWrist("Control");
});

test("a bundler needs no set-up", async () => {
  const contents = `
    import { Rig } from "spring-rig";
    window.wrist = new Rig(${JSON.stringify(figure())}).map.left_wrist;`;
  const resolveDir = fileURLToPath(new URL(".", import.meta.url));
  const bundle = await build({ stdin: { contents, resolveDir }, bundle: true, minify: true, write: false });
  assert.deepEqual(bundle.warnings, []);
  await page.goto("about:blank");
  await page.addScriptTag({ content: bundle.outputFiles[0].text });
  assert.equal(
    await page.evaluate("wrist"),
    figure().findIndex(({ name }) => name === "LeftHand"),
  );
});

test("each entry point downloads one module", async () => {
  const resolveDir = fileURLToPath(new URL(".", import.meta.url));
  for (const entry of ["", "/three", "/world", "/three/world"]) {
    const stdin = { contents: `export * from "spring-rig${entry}";`, resolveDir };
    const { metafile } = await build({ stdin, bundle: true, write: false, metafile: true, external: ["three"] });
    const modules = Object.keys(metafile.inputs).flatMap((file) => file.match(/wasm\/(\w+)\.js$/)?.[1] ?? []);
    assert.deepEqual(modules, [entry.endsWith("world") ? "world" : "solver"]);
  }
});
