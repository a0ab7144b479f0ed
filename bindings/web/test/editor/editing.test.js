// The editor's page, with no room. The VRMs among MARIONETTE_MODELS are tried beside our own.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, delimiter, join } from "node:path";
import { after, test } from "node:test";
import { launch } from "../browser.js";
import { furthest, places, split, writeAvatar } from "./models.js";
import { program, serve, User } from "./user.js";

/** Where two buttons are. */
const [MAP_BY_HAND, KEY_POSE] = /** @type {[number, number][]} */ ([
  [141, 168],
  [140, 552],
]);

const [{ link, stop }, browser, folder] = [await serve(), await launch(), mkdtempSync(join(tmpdir(), "page-"))];
after(async () => {
  stop();
  await browser.close();
  rmSync(folder, { recursive: true });
});
const avatar = writeAvatar(join(folder, "ada.vrm"));
const real = (process.env.MARIONETTE_MODELS ?? "").split(delimiter).filter((file) => file.endsWith(".vrm"));

/** Each in a browser's profile of its own. */
async function arrive(/** @type {import("node:test").TestContext} */ test, options = {}) {
  const context = await browser.newContext({ viewport: { width: 640, height: 600 }, ...options });
  test.after(() => context.close());
  const user = new User(await context.newPage());
  /** @type {import("playwright-core").Request[]} */
  const requests = [];
  user.page.on("request", (request) => requests.push(request));
  await user.open(link.origin);
  return { user, requests, context };
}

/** Metres that any node gets from where it starts. */
const travel = (/** @type {ReturnType<typeof places>} */ frames) =>
  Math.max(...frames.map((it) => furthest(it, frames[0])));

for (const file of [avatar, ...real]) {
  test(`${basename(file)} is dropped, posed, keyed, recovered after a reload, and exported as the viewer does`, async (test) => {
    const { user, requests } = await arrive(test);
    const sizes = await Promise.all(requests.map(async (it) => (await it.sizes()).responseBodySize));
    const bytes = sizes.reduce((sum, size) => sum + size);
    assert.ok(bytes > 1e6 && bytes < 8e6, `the first download has ${bytes} bytes`);

    const name = basename(file);
    await user.drop(file);
    await user.titled(name);
    await user.pull([322, 170], [365, 185]);
    await user.press("k");
    await user.pull([345, 180], [275, 185]);
    await user.press("k");
    await user.titled(`${name}*`);
    const before = places((await user.download("Control+e")).bytes);

    await user.open();
    await user.titled("mannequin");
    await user.press("Enter");
    await user.titled(`${name}*`);
    const exported = places((await user.download("Control+e")).bytes);
    const project = await user.download("Control+s");
    await user.titled(project.name);

    // The project names its model alone, so it opens beside that file on any disk.
    const own = mkdtempSync(join(folder, "own-"));
    copyFileSync(file, join(own, name));
    writeFileSync(join(own, project.name), project.bytes);
    execFileSync(program, ["export", project.name, "-o", "native.glb"], { cwd: own, stdio: "ignore" });
    const native = places(readFileSync(join(own, "native.glb")));
    const [lost, off] = [before, native].map((it) => Math.max(...it.map((frame, at) => furthest(frame, exported[at]))));
    test.diagnostic(`${bytes} bytes first; it moves ${travel(exported)} m, and is ${off} m from the native export`);
    assert.ok(travel(exported) > 0.1 && lost < 1e-3 && off < 1e-3, `${travel(exported)} ${lost} ${off}`);
    assert.deepEqual(user.errors, []);
    assert.ok(requests.every((it) => it.method() === "GET" && it.url().includes(link.origin)));

    // Saved work is not offered again, and a project opens with its model beside it.
    await user.open();
    await user.drop(join(own, name), join(own, project.name));
    await user.titled(project.name);
  });
}

test("a folder with a glTF and its data opens, and a second tab is not offered the first one's work", async (test) => {
  const [{ user, context }, { json, binary }] = [await arrive(test), split(readFileSync(avatar))];
  mkdirSync(join(folder, "pack/data"), { recursive: true });
  writeFileSync(join(folder, "pack/data/scene.bin"), binary);
  writeFileSync(
    join(folder, "pack/scene.gltf"),
    JSON.stringify({ ...json, buffers: [{ uri: "data/scene.bin", byteLength: binary.length }] }),
  );
  await user.drop(join(folder, "pack"));
  await user.titled("scene.gltf");
  await user.press("k");
  await user.titled("scene.gltf*");

  const second = new User(await context.newPage());
  await second.open(link.origin);
  await second.press("Enter");
  assert.equal(await second.page.title(), "mannequin - Marionette");
  await user.page.close();
  await second.open();
  await second.press("Enter");
  await second.titled("scene.gltf*");
  assert.deepEqual([...user.errors, ...second.errors], []);
});

test("an FBX comes by the picker", async (test) => {
  const [{ user }, file] = [await arrive(test), join(folder, "box.fbx")];
  const mesh = "Vertices: 0,0,0,90,0,0,0,170,0\nPolygonVertexIndex: 0,1,-3";
  const header = "FBXHeaderExtension: {\nFBXVersion: 6100\n}";
  writeFileSync(
    file,
    `${header}\nObjects: {\nModel: "Model::Sail", "Mesh" {\n${mesh}\n}\n}\nConnections: {\nConnect: "OO", "Model::Sail", "Model::Scene"\n}\n`,
  );
  const [chooser] = await Promise.all([user.page.waitForEvent("filechooser"), user.press("Control+o")]);
  await chooser.setFiles(file);
  await user.frames(30);
  // It is no humanoid, and is offered for mapping by hand.
  await user.click(...MAP_BY_HAND);
  await user.titled("box.fbx");
  assert.deepEqual(user.errors, []);
});

test("on a phone, a finger poses the body and keys it", async (test) => {
  const { user } = await arrive(test, { viewport: { width: 390, height: 700 }, hasTouch: true, isMobile: true });
  await user.swipe(KEY_POSE);
  await user.swipe([200, 180, 270, 200]);
  await user.swipe(KEY_POSE);
  assert.ok(travel(places((await user.download("Control+e")).bytes)) > 0.1);
  assert.deepEqual(user.errors, []);
});
