// How closely two pages and the viewer follow each other through a bad network. It runs in real time, so leave the
// machine idle. It needs a display, and MARIONETTE to name the program. An argument is Ada's avatar.

import { setTimeout as sleep } from "node:timers/promises";
import { betweenPalms, distance, HAND, LINE, named, startParty } from "../test/editor/party.js";

/** @typedef {import("../test/editor/party.js").Frame} Frame */

const NAMES = ["Ada", "Bo", "Cy"];
const ANKLES = [15, 18];
/** m/s. An ankle that its owner moves more slowly is planted. */
const PLANTED = 0.01;

const share = (/** @type {number[]} */ all, /** @type {number} */ part) =>
  (1000 * all.sort((a, b) => a - b)[Math.floor(part * (all.length - 1))]).toFixed(1);

/** The owner's own balls at a time on its clock. */
function truth(/** @type {Frame[]} */ frames, /** @type {string} */ name, /** @type {number} */ time) {
  const next = frames.findIndex((it) => it.time > time);
  const [from, to] = [frames[next - 1], frames[next]].map((it) => named(it, name));
  if (!from || !to) return;
  const along = (time - from.time) / (to.time - from.time);
  return from.balls.map((ball, at) => ball.map((x, axis) => x + along * (to.balls[at][axis] - x)));
}

const { gather, stall, stop } = await startParty({ avatar: process.argv[2] });
try {
  const { ada, bo, cy, latest } = await gather();
  await sleep(12_000);
  await ada.user.click(...HAND.ada);
  await bo.user.click(...HAND.bo);
  await sleep(3000);
  const held = (await latest()).map((it) => it.time);
  stall(2);
  await sleep(5000);
  const parted = (await latest()).map((it) => it.time);
  await ada.user.click(...HAND.ada);
  await sleep(2000);

  const start = (await latest()).map((it) => it.time);
  await ada.user.click(...LINE);
  await ada.user.page.keyboard.insertText(
    "[dance] Haha, yes! I went down to the harbour this morning, and every boat had gone.",
  );
  await ada.user.press("Enter");
  await bo.user.click(40, 530);
  await sleep(1000);
  stall(2);
  await sleep(5000);
  await bo.user.click(330, 330);
  await sleep(7000);

  const traces = await Promise.all([ada, bo, cy].map((it) => it.frames(1e6)));
  console.log("screen  fps  of   95 % mm  worst mm  planted ankle mm a frame  jump mm  palms mm");
  for (const [screen, trace] of traces.entries()) {
    const frames = trace.filter((it) => it.time > start[screen]);
    const palms = trace.filter((it) => it.time > held[screen] && it.time < parted[screen]).map(betweenPalms);
    const fps = frames.length / (frames[frames.length - 1].time - start[screen]);
    for (const [owner, name] of NAMES.entries()) {
      if (owner === screen) continue;
      const pairs = frames.flatMap((frame) => {
        const [seen, time] = [named(frame, name), named(frame, name)?.time ?? 0];
        const own = truth(traces[owner], name, time);
        return seen && own ? [{ seen: seen.balls, own, time }] : [];
      });
      const misses = pairs.map(({ seen, own }) => Math.max(...seen.map((ball, at) => distance(ball, own[at]))));
      const moves = pairs.slice(1).flatMap((now, at) =>
        now.seen.map((ball, index) => ({
          seen: distance(ball, pairs[at].seen[index]),
          own: distance(now.own[index], pairs[at].own[index]),
          still: ANKLES.includes(index) ? PLANTED * (now.time - pairs[at].time) : -1,
        })),
      );
      const slides = moves.filter((it) => it.own <= it.still).map((it) => it.seen);
      const columns = [
        share(misses, 0.95),
        share(misses, 1),
        share(slides, 1),
        share(
          moves.map((it) => it.seen - it.own),
          1,
        ),
        share(palms, 1),
      ];
      console.log(
        NAMES[screen].padEnd(6),
        fps.toFixed(0).padStart(4),
        "",
        name.padEnd(3),
        ...columns.map((it, at) => it.padStart([8, 9, 25, 8, 9][at])),
      );
    }
  }
} finally {
  await stop();
}
