import assert from "node:assert/strict";
import { test } from "node:test";
import { Puppet, Rig, Stage } from "spring-rig";
import { assertNear, distance, FRAME, figure } from "./figure.js";

const rig = new Rig(figure());
const NAN = [0, Number.NaN, 0];
const KNOB = [0.3, 1.3, 0.3];

function pair(translation = [0.8, 0, 0.5]) {
  const stage = new Stage();
  assert.deepEqual([stage.add(new Puppet(rig)), stage.add(new Puppet(rig), { translation })], [0, 1]);
  return stage;
}

function run(/** @type {Stage} */ stage, frames = 120) {
  for (let frame = 0; frame < frames; frame++) stage.step(FRAME);
  return stage;
}

test("a link holds until an actor leaves", () => {
  /** @type {[import("spring-rig").Anchor, number, number][]} */
  const cases = [
    [{ kind: "ball", actor: 1, ball: "right_wrist" }, 0, 0.01],
    [{ kind: "clasp", actor: 1, ball: "right_wrist" }, 0.01, 0.25],
    [{ kind: "body", actor: 1, joint: "right_wrist", offset: [0, 0, 0] }, 0, 0.1],
  ];
  for (const [anchor, least, most] of cases) {
    const stage = pair();
    stage.link(0, "left_wrist", anchor);
    const gap = distance(run(stage).ball(0, "left_wrist"), stage.ball(1, "right_wrist"));
    assert.ok(least <= gap && gap < most, `${anchor.kind}: ${gap}`);
    const [leaver, pose] = [stage.puppet(0), rig.restPose()];
    stage.remove(0);
    assert.ok(!leaver.isAsleep());
    for (let frame = 0; frame < 300; frame++) leaver.step(FRAME, rig.restPose(), pose);
    assertNear(pose, rig.restPose(), 0.002);
  }
});

test("a restored stage has its link back, and keeps its puppets", () => {
  const stage = pair();
  stage.setShapes([{ form: "sphere", centre: KNOB, radius: 0.02 }]);
  const link = stage.link(0, "left_wrist", { kind: "shape", shape: 0, offset: [0, 0, 0] });
  const [saved, puppet] = [run(stage, 60).clone(), stage.puppet(0)];
  assert.deepEqual([stage.unlink(Number.NaN), stage.unlink(link), stage.unlink(link)], [false, true, false]);
  assertNear(run(stage, 180).ball(0, "left_wrist"), rig.ball(rig.restPose(), "left_wrist"), 0.01);
  assertNear(run(stage.copy(saved)).ball(0, "left_wrist"), KNOB, 0.01);
  assert.deepEqual(stage.pose(0), run(saved).pose(0));
  assert.equal(stage.puppet(0), puppet);
});

test("a puppet is driven in its scene, over its base", () => {
  const [stage, puppet, base, goal] = [new Stage(), new Puppet(rig), rig.restPose(), [5.7, 2.8, -0.6]];
  const actor = stage.add(puppet, { translation: [5, 0, 0], rotation: [0, 1, 0, 1], scale: 2 });
  base[0] = 0.05;
  stage.setBase(actor, base);
  assert.deepEqual(run(stage, 1).pose(actor), base);
  puppet.pull("left_wrist", stage.toScene(actor, goal));
  assertNear(run(stage).ball(actor, "left_wrist"), goal, 0.01);
});

test("a thrown actor falls onto a shape, and its place follows", () => {
  const stage = pair([-5, 0, 0]);
  stage.setShapes([{ form: "plane", point: [0, -1, 0], normal: [0, 1, 0] }]);
  stage.setFloor(null);
  stage.setGravity(20);
  stage.puppet(0).setTone("pelvis", 0);
  stage.puppet(0).throw([4, 0, 0]);
  const reactions = run(stage, 240).reactions();
  assertNear([reactions.reduce((weight, { force }) => weight - force[1], 0)], [1500], 500);
  const travel = stage.takeTravel(0);
  assert.ok(travel[0] > 1);
  assertNear(travel, Array.from(stage.place(0).translation), 1e-6);
});

test("wind, moves and neighbours reach an actor", () => {
  const lean = (/** @type {number} */ frames, /** @type {((stage: Stage) => void)[]} */ ...directions) => {
    const stage = run(pair([0, 0, 0.6]), 1);
    const ahead = () => stage.ball(0, "head")[2] - stage.ball(0, "left_ankle")[2];
    const before = ahead();
    for (const direct of directions) direct(stage);
    run(stage, frames);
    return ahead() - before;
  };
  const nudge = (/** @type {Stage} */ stage) => stage.moveTo(0, { translation: [0, 0, -0.05] });
  const crowd = (/** @type {Stage} */ stage) => stage.teleport(1, { translation: [0, 0, 0.1] });
  assert.ok(lean(30, (stage) => stage.setWind([0, 0, -20])) < -0.01);
  assert.ok(lean(3, nudge) > 0.001 && lean(20, crowd) < -0.001);
  assert.ok(Math.abs(lean(3, (stage) => stage.setInertia(0, 0), nudge)) < 1e-4);
  assert.ok(Math.abs(lean(20, (stage) => stage.setSolid(0, false), crowd)) < 1e-4);
});

test("a bad call on a stage throws its cause, and changes nothing", () => {
  const [stage, twin] = [pair(), pair()];
  for (const each of [stage, twin]) each.puppet(0).shove("chest", [0, 0, 20]);
  const wrong = (/** @type {any} */ value) => value;
  const freed = stage.add(new Puppet(rig));
  stage.puppet(freed).free();
  assert.throws(() => stage.step(FRAME), /freed/);
  stage.remove(freed);
  /** @type {[() => unknown, RegExp][]} */
  const cases = [
    [() => stage.add(stage.puppet(1)), /on the stage already/],
    [() => stage.add(new Puppet(rig), wrong([1, 0, 0])), /a place must be/],
    [() => stage.add(new Puppet(rig), { translation: NAN }), /a place needs/],
    [() => stage.moveTo(0, { rotation: [...NAN, 1] }), /a place needs/],
    [() => stage.teleport(0, { scale: Number.NaN }), /a place needs/],
    [() => stage.ball(freed, "head"), /actor 2 is not on the stage/],
    [() => stage.setInertia(0, Number.NaN), /share of inertia/],
    [() => stage.setBase(0, rig.restPose().fill(Number.NaN)), /bone 0/],
    [() => stage.setFloor(Number.NaN), /floor/],
    [() => stage.setGravity(Number.NaN), /gravity/],
    [() => stage.setWind(NAN), /wind/],
    [() => stage.setShapes([{ form: "sphere", centre: NAN, radius: 1 }]), /shape 0 needs/],
    [() => stage.link(0, "left_wrist", { kind: "body", actor: 1, joint: "chest", offset: NAN }), /offset/],
    [() => stage.link(0, "left_wrist", { kind: "shape", shape: Number.NaN, offset: KNOB }), /no shape NaN/],
    [() => stage.link(0, "left_wrist", wrong({ actor: 1 })), /kind must be/],
    [() => stage.step(Number.NaN), /time step/],
  ];
  for (const [call, message] of cases) assert.throws(call, message);
  assert.deepEqual(run(stage, 2).pose(0), run(twin, 2).pose(0));
});
