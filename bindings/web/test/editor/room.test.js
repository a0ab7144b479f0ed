// Rooms, in real browsers and the real viewer. tools/measure-room.js measures how closely they follow each other.

import assert from "node:assert/strict";
import { test } from "node:test";
import { betweenPalms, distance, HAND, LINE, named, startParty, until } from "./party.js";

test("two pages and the viewer share a room through a slow link that stalls, and a watcher sees it on nothing", async (test) => {
  const { gather, arrive, stall, stop } = await startParty();
  test.after(stop);
  const { ada, bo, latest } = await gather();
  await until("the viewer has Ada's avatar", async () => named((await latest())[2], "Ada")?.dressed);

  stall(2);
  await ada.user.click(...HAND.ada);
  await bo.user.click(...HAND.bo);
  await until("the hands meet on every screen", async () => (await latest()).every((it) => betweenPalms(it) < 0.03));
  await ada.user.click(...HAND.ada);
  await until("they part on every screen", async () => (await latest()).every((it) => betweenPalms(it) > 0.3));

  await bo.user.click(...LINE);
  await bo.user.page.keyboard.type("<img src=x onerror=alert(1)> Hello");
  await bo.user.press("Enter");
  const stood = named((await latest())[1], "Bo")?.balls[0] ?? [];
  await bo.user.click(40, 530);
  await until("all agree where Bo has walked to", async () => {
    const places = (await latest()).map((it) => named(it, "Bo")?.balls[0] ?? stood);
    return places.every((it) => distance(it, stood) > 0.5 && distance(it, places[1]) < 0.01);
  });
  assert.equal(await ada.user.page.locator("img").count(), 0);

  const watcher = await arrive("watch", true);
  await watcher.sees("the watcher sees three, and is not among them", (it) => it.people.length === 3);
  const shot = await watcher.user.page.screenshot({ omitBackground: true });
  const solid = await ada.user.page.evaluate(async (bytes) => {
    const picture = await createImageBitmap(new Blob([new Uint8Array(bytes)]));
    const canvas = /** @type {OffscreenCanvasRenderingContext2D} */ (
      new OffscreenCanvas(picture.width, picture.height).getContext("2d")
    );
    canvas.drawImage(picture, 0, 0);
    const { data } = canvas.getImageData(0, 0, picture.width, picture.height);
    return (4 * data.filter((value, at) => at % 4 === 3 && value > 0).length) / data.length;
  }, Array.from(shot));
  assert.ok(solid > 0.01 && solid < 0.3, `${solid} of the picture is not clear`);
  assert.deepEqual(
    [ada, bo, watcher].flatMap((it) => it.user.errors),
    [],
  );
});
