// Times a step for each puppet, as the least of many short runs, so that other work on the machine counts little.

import { Puppet, Rig, stepCrowd } from "spring-rig";
import { FRAME, figure } from "../test/figure.js";

const PUPPETS = 256;
const WARM_UP = 60;
const FRAMES = 600;

const rig = new Rig(figure());
const base = rig.restPose();
const [x, y, z] = rig.ball(base, "left_wrist");

/** @typedef {(crowd: import("spring-rig").Member[]) => void} Step */
/** @type {Step} */
const together = (crowd) => stepCrowd(FRAME, crowd);
/** @type {Step} */
const singly = (crowd) => {
  for (const { puppet, pose } of crowd) puppet.step(FRAME, base, pose);
};

/**
 * Each wrist goes round a circle of 10 cm radius once a second, out of step with its neighbours.
 * @param {Step} step
 * @param {boolean} dragged
 */
function microseconds(step, dragged) {
  const crowd = Array.from({ length: PUPPETS }, () => ({ puppet: new Puppet(rig), base, pose: rig.restPose() }));
  let least = Number.POSITIVE_INFINITY;
  for (let frame = 0; frame < WARM_UP + FRAMES; frame++) {
    const start = performance.now();
    for (let index = 0; dragged && index < PUPPETS; index++) {
      const angle = 2 * Math.PI * frame * FRAME + index;
      crowd[index].puppet.pull("left_wrist", [
        x - 0.2 + 0.1 * Math.cos(angle),
        y + 0.2 + 0.1 * Math.sin(angle),
        z + 0.2,
      ]);
    }
    step(crowd);
    if (frame >= WARM_UP) least = Math.min(least, performance.now() - start);
  }
  return ((1000 * least) / PUPPETS).toFixed(2);
}

console.log(`µs for each of ${PUPPETS} puppets of ${rig.boneCount} bones, in Node ${process.version}`);
console.log(`stepCrowd, dragged  ${microseconds(together, true)}`);
console.log(`step, dragged       ${microseconds(singly, true)}`);
console.log(`stepCrowd, asleep   ${microseconds(together, false)}`);
