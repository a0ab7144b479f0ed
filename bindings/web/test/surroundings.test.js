// Weight, wind, falls and solid shapes, on a plain puppet.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Puppet, Rig } from "spring-rig";
import { assertNear, distance, FRAME, figure } from "./figure.js";

/** @typedef {import("spring-rig").Shape} Shape */

const rig = new Rig(figure());
const NAN = [0, Number.NaN, 0];

/**
 * @param {number} frames
 * @param {(puppet: Puppet) => void} drive
 * @param {Shape[]} shapes
 */
function after(frames, drive, shapes = []) {
  const [puppet, base, pose] = [new Puppet(rig), rig.restPose(), rig.restPose()];
  drive(puppet);
  for (let frame = 0; frame < frames; frame++) {
    puppet.meet(FRAME, pose, shapes);
    puppet.step(FRAME, base, pose);
  }
  return { puppet, pose, at: (/** @type {import("spring-rig").Ball} */ ball) => rig.ball(pose, ball) };
}

test("a limp body falls to its floor", () => {
  /** @type {[(puppet: Puppet) => void, number, number][]} */
  const cases = [
    [() => {}, 0, 0.5],
    [(puppet) => puppet.setFloor(-1), -1, -0.5],
    [(puppet) => puppet.setFloor(null), -20, -3],
    [(puppet) => puppet.setGravity(0), 0.7, 2],
  ];
  for (const [set, lowest, highest] of cases) {
    const [, height] = after(90, (puppet) => {
      set(puppet);
      puppet.setTone("pelvis", 0);
    }).at("pelvis");
    assert.ok(lowest < height && height < highest, `${set}: ${height}`);
  }
});

test("wind and acceleration bend the body", () => {
  const leans = [
    after(30, (puppet) => puppet.setWind([20, 0, 0])),
    after(30, (puppet) => puppet.setWind([20, 0, 0], { seed: 1 })),
    after(30, (puppet) => puppet.setAcceleration([-2, 0, 0])),
  ].map(({ at }) => at("head")[0]);
  assert.ok(new Set(leans).size === 3 && Math.min(...leans) > 0.01, `${leans}`);
});

test("a hard shove fells a body that has balance", () => {
  for (const balance of [true, false]) {
    const shoved = after(60, (puppet) => {
      puppet.setBalance(balance);
      puppet.shove("chest", [0, 0, -200]);
    });
    assert.equal(shoved.puppet.isDown(), balance);
  }
});

test("a solid body keeps its hand out of its trunk", () => {
  const [solid, hollow] = [true, false].map((collide) => {
    const { at } = after(90, (puppet) => {
      puppet.setCollide(collide);
      puppet.pull("left_wrist", [0, 1.07, 0.03]);
    });
    return distance(at("left_wrist"), at("torso"));
  });
  assert.ok(solid > hollow + 0.03, `${solid}, ${hollow}`);
});

test("a thrown body gets up where its travel says", () => {
  const { puppet, at } = after(900, (puppet) => puppet.throw([4, 2, 0]));
  const [x, y, z] = puppet.takeTravel();
  assert.ok(x > 1);
  assertNear(at("pelvis"), [x, y + 0.96, z], 0.01);
  assertNear(puppet.takeTravel(), [0, 0, 0], 0);
});

test("each form of shape stops a hand, and the pull strains", () => {
  const [near, far] = [-1, 9].map((z) => [9.75, 1.3, z]);
  /** @type {Shape[]} */
  const walls = [
    { form: "sphere", centre: [9.75, 1.3, 0], radius: 9 },
    { form: "capsule", ends: [near, far], radius: 9 },
    { form: "cuboid", centre: [1.75, 0, 0], halfSize: [3, 3, 1], rotation: [0, 1, 0, 1] },
    { form: "plane", point: [0.75, 0, 0], normal: [-1, 0, 0] },
  ];
  for (const wall of walls) {
    const { puppet, pose } = after(60, (puppet) => puppet.pull("left_wrist", [1.5, 1.3, 0]), [wall]);
    const { left_wrist: hand, neck } = rig.capsules(pose);
    assert.ok(hand && !neck);
    assertNear([Math.max(hand.ends[0][0], hand.ends[1][0]) + hand.radius], [0.75], 0.015);
    assert.ok(puppet.effort("left_wrist")[0] > 50);
  }
});

test("bad surroundings throw their cause, and change nothing", () => {
  const { puppet, pose } = after(0, () => {});
  /** @type {Shape} */
  const ball = { form: "sphere", centre: [0, 1, 0], radius: 1 };
  const meet = (/** @type {object} */ fault) => puppet.meet(FRAME, pose, [ball, { ...ball, ...fault }]);
  /** @type {[() => unknown, RegExp][]} */
  const cases = [
    [() => puppet.setFloor(Number.NaN), /floor must be finite/],
    [() => puppet.setGravity(Number.NaN), /gravity must be finite/],
    [() => puppet.setWind(NAN), /wind's velocity must be finite/],
    [() => puppet.setWind([1, 0, 0], { gusts: Number.NaN }), /gusts from 0 to 1/],
    [() => puppet.setWind([1, 0, 0], { seed: Number.NaN }), /seed must be a whole number/],
    [() => puppet.setAcceleration(NAN), /acceleration must be finite/],
    [() => puppet.throw(NAN), /velocity must be finite/],
    [() => puppet.meet(Number.NaN, pose, [ball]), /time step/],
    [() => puppet.meet(FRAME, pose.slice().fill(Number.NaN), [ball]), /last pose/],
    [() => puppet.meet(FRAME, pose, Array(100_001).fill(ball)), /the most is 100000/],
    [() => meet({ form: "box" }), /form must be sphere, capsule/],
    [() => meet({ form: "cuboid" }), /halfSize must be an array of 3/],
    [() => meet({ centre: NAN }), /shape 1 needs a centre/],
    [() => meet({ velocity: NAN }), /velocity/],
    [() => meet({ spin: NAN }), /spin/],
    [() => meet({ mass: Number.NaN }), /mass/],
    [() => meet({ friction: Number.NaN }), /friction/],
  ];
  for (const [call, message] of cases) assert.throws(call, message);
  puppet.step(FRAME, rig.restPose(), pose);
  assert.deepEqual(pose, rig.restPose());
});
