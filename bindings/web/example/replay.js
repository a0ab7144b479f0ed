// Replays a drag that was recorded in Rust, and checks that every ball goes where it went there.
//
//   cargo run --release -p spring-rig-capi --example reference_drag > drag.txt
//   node replay.js drag.txt

import { readFileSync } from "node:fs";
import { BALLS, Puppet, Rig } from "spring-rig";

const MOST_MILLIMETRES = 0.1;

if (process.argv.length !== 3) {
  console.error("usage: node replay.js DRAG.txt");
  process.exit(2);
}
const lines = readFileSync(process.argv[2], "utf8")
  .trim()
  .split(/\r?\n/)
  .map((line) => line.split(" "));

const bones = lines
  .filter(([keyword]) => keyword === "bone")
  .map(([, name, ...words]) => {
    const [parent, ...numbers] = words.map(Number);
    return { name, parent, translation: numbers.slice(0, 3), rotation: numbers.slice(3, 7) };
  });
const rig = new Rig(bones);
const puppet = new Puppet(rig);
const base = rig.restPose();
const pose = rig.restPose();

let frames = 0;
let worst = 0;
for (const [keyword, subject, ...words] of lines) {
  const ball = /** @type {import("spring-rig").Ball} */ (subject);
  const numbers = words.map(Number);
  if (keyword === "pull") puppet.pull(ball, numbers);
  else if (keyword === "release") puppet.release(ball);
  else if (keyword === "shove") puppet.shove(ball, numbers);
  else if (keyword === "step") {
    puppet.step(Number(subject), base, pose);
    frames++;
    for (const [index, name] of BALLS.entries()) {
      const miss = rig.ball(pose, name).map((value, axis) => value - numbers[3 * index + axis]);
      worst = Math.max(worst, 1000 * Math.hypot(...miss));
    }
  } else if (keyword !== "bones" && keyword !== "bone") throw new Error(`unknown keyword "${keyword}"`);
}

console.log(`${frames} frames; the worst difference from Rust is ${worst.toFixed(4)} mm`);
process.exitCode = frames > 0 && worst <= MOST_MILLIMETRES ? 0 : 1;
