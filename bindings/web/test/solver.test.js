import assert from "node:assert/strict";
import { test } from "node:test";
import { BALLS, CrowdError, JOINTS, Puppet, Rig, stepCrowd } from "spring-rig";
import { assertNear, distance, FRAME, figure } from "./figure.js";

const rig = new Rig(figure());
const TARGET = [0.3, 1.4, 0.35];
const FAR = [0.3, 1.4, 3];

function body(of = rig) {
  return { puppet: new Puppet(of), base: of.restPose(), pose: of.restPose() };
}

/** @param {import("spring-rig").Member} member */
function run({ puppet, base, pose }, frames = 120) {
  for (let frame = 0; frame < frames; frame++) puppet.step(FRAME, base, pose);
  return pose.slice();
}

/** The pose after some drives. */
function after(/** @type {(puppet: Puppet) => void} */ drive, frames = 120, of = rig) {
  const member = body(of);
  drive(member.puppet);
  return run(member, frames);
}

test("the rig maps and measures the skeleton", () => {
  const bones = figure();
  const limb = ["Shoulder", "UpperArm", "LowerArm", "Hand"];
  const leg = ["UpperLeg", "LowerLeg", "Foot"];
  const sides = (/** @type {string[]} */ names) =>
    ["Left", "Right"].flatMap((side) => names.map((name) => side + name));
  const names = JOINTS.map((joint) => bones[rig.map[joint] ?? -1].name);
  assert.deepEqual(names, ["Hips", "Spine", "Chest", "Neck", "Head", ...sides(limb), ...sides(leg)]);
  assertNear([rig.floor, rig.height], [0, 1.75], 0.1);
  assertNear(rig.axes.forward, [0, 0, 1], 1e-5);
  assert.deepEqual(rig.warnings, []);
  const pose = rig.restPose();
  assert.deepEqual(
    [...rig.balls(pose)],
    BALLS.flatMap((ball) => rig.ball(pose, ball)),
  );
});

test("each name is the solver's own for that place", () => {
  const { puppet } = body();
  for (const ball of BALLS) assert.throws(() => puppet.pull(ball, [Number.NaN, 0, 0]), RegExp(` for ${ball} must`));
});

test("hints fix joints, and what was guessed is told", () => {
  const unnamed = figure().map((bone, index) => ({ ...bone, name: `骨${index}` }));
  const guessed = new Rig(unnamed, { fixed: { head: "骨4", pelvis: 0, neck: null } });
  assert.deepEqual(guessed.map, { ...rig.map, neck: null });
  assert.match(guessed.warnings[0], /guessed from their shape/);

  const crumpled = figure().map((bone) => (/UpperLeg/.test(bone.name) ? { ...bone, rotation: [-1, 0, 0, 1] } : bone));
  assert.match(new Rig(crumpled, { bindPose: rig.restPose() }).warnings.join(), /bind pose/);
  assert.match(new Rig(crumpled, { frames: [rig.restPose()] }).warnings.join(), /frame/);
});

test("a left-handed scene gives the mirror image", () => {
  const flip = (/** @type {number[]} */ [x, y, z]) => [-x, y, z];
  const bones = figure().map((bone) => ({ ...bone, translation: flip(bone.translation) }));
  const mirrored = new Rig(bones, { leftHanded: true });
  const pose = after((puppet) => puppet.pull("left_wrist", flip(TARGET)), 120, mirrored);
  const expected = after((puppet) => puppet.pull("left_wrist", TARGET));
  assertNear(flip(mirrored.ball(pose, "left_elbow")), rig.ball(expected, "left_elbow"), 1e-4);
});

test("a pulled hand arrives, and returns in live mode but not in pose mode", () => {
  for (const mode of /** @type {const} */ (["live", "pose"])) {
    const member = body();
    member.puppet.setMode(mode);
    member.puppet.pull("left_wrist", TARGET);
    assert.equal(member.puppet.isAtRest(), false);
    assertNear(rig.ball(run(member), "left_wrist"), TARGET, 0.001);
    member.puppet.release("left_wrist");
    const wrist = rig.ball(run(member, 400), "left_wrist");
    assertNear(wrist, mode === "pose" ? TARGET : rig.ball(member.base, "left_wrist"), 0.002);
    assert.deepEqual([member.puppet.isAtRest(), member.puppet.isAsleep()], [true, mode === "live"]);
    member.puppet.reset();
    assert.deepEqual(run(member, 1), member.base);
  }
});

test("a pin holds against a pull", () => {
  const home = rig.ball(rig.restPose(), "right_wrist");
  const pose = after((puppet) => {
    puppet.pin("right_wrist", home);
    puppet.pull("left_wrist", FAR);
  });
  assertNear(rig.ball(pose, "right_wrist"), home, 0.002);
});

test("a joint turns, and turns back", () => {
  const member = body();
  const aside = [0, Math.sin(0.3), 0, Math.cos(0.3)];
  member.puppet.turn("head", aside);
  assertNear(rig.orientation(run(member), "head"), aside, 0.01);
  member.puppet.releaseTurn("head");
  assertNear(rig.orientation(run(member, 240), "head"), [0, 0, 0, 1], 0.01);
});

test("planting, quality and the switch each take effect", () => {
  /** @param {(puppet: Puppet) => void} set */
  const hauled = (set, frames = 120) =>
    after((puppet) => {
      set(puppet);
      puppet.pull("left_wrist", FAR);
    }, frames);
  const ankle = (/** @type {Float32Array} */ pose) => rig.ball(pose, "left_ankle");
  assertNear(ankle(hauled(() => {})), ankle(rig.restPose()), 0.002);
  assert.ok(ankle(hauled((puppet) => puppet.setPlantFeet(false)))[2] > 1);
  assertNear(rig.balls(hauled((puppet) => puppet.setEnabled(false))), rig.balls(rig.restPose()), 0.001);
  assert.deepEqual(
    hauled((puppet) => puppet.setQuality("full"), 5),
    hauled(() => {}, 5),
  );
  assert.notDeepEqual(
    hauled((puppet) => puppet.setQuality("draft"), 5),
    hauled(() => {}, 5),
  );
});

test("a restored puppet replays to the same bits", () => {
  const member = body();
  member.puppet.shove("chest", [0, 0, -40]);
  run(member, 3);
  const saved = member.puppet.clone();
  const first = run(member, 10);
  assert.notDeepEqual(run(member, 10), first);
  member.puppet.copy(saved);
  assert.deepEqual(run(member, 10), first);
});

test("a mixed crowd steps to the bits of lone puppets, while the memory grows", () => {
  const tailed = new Rig([...figure(), ...Array.from({ length: 500 }, () => ({ name: "tail", parent: 0 }))]);
  const crowd = Array.from({ length: 150 }, (_, index) => body(index % 3 ? rig : tailed));
  for (const [index, { puppet }] of crowd.entries()) if (index % 5) puppet.shove(BALLS[index % 24], [index, 0, 9]);
  const alone = crowd.map((member) => ({ ...member, puppet: member.puppet.clone(), pose: member.base.slice() }));
  for (let frame = 0; frame < 5; frame++) stepCrowd(FRAME, crowd);
  for (const [index, member] of alone.entries()) assert.deepEqual(crowd[index].pose, run(member, 5));
  assert.notDeepEqual(crowd[149].pose, crowd[149].base);
});

test("a refused member is named and untouched, and the others step", () => {
  const crowd = Array.from({ length: 140 }, () => body());
  for (const { puppet } of crowd) puppet.shove("chest", [0, 0, 20]);
  for (const index of [70, 72, 130]) crowd[index].base[13] = Number.NaN;
  const message = /^puppet 70: the base transform of bone 1 is not finite/;
  assert.throws(() => stepCrowd(FRAME, crowd), { name: "CrowdError", index: 70, message });
  const untouched = crowd.flatMap(({ pose }, index) => (distance(pose, rig.restPose()) === 0 ? [index] : []));
  assert.deepEqual(untouched, [70, 72, 130]);
  assert.throws(() => stepCrowd(FRAME, [crowd[0], crowd[0]]), new CrowdError(1, "it is in the crowd twice"));
});

test("bad input throws its cause, and changes nothing", () => {
  const member = body();
  const { puppet, base, pose } = member;
  const freed = new Puppet(rig);
  freed.free();
  freed.free();
  puppet.pull("left_wrist", TARGET);
  const wrong = (/** @type {any} */ value) => value;
  /** @type {[() => unknown, RegExp][]} */
  const cases = [
    [() => new Rig([]), /not a humanoid/],
    [() => new Rig(figure().slice(0, 9)), /not a humanoid/],
    [() => new Rig([{ parent: 1 }, { parent: 0 }]), /its own ancestor/],
    [() => new Rig([{ parent: 7 }]), /parent 7, which does not exist/],
    [() => new Rig([{ parent: 0.5 }]), /must be an index/],
    [() => new Rig([{ rotation: [0, 0, 0, 0] }]), /zero rotation/],
    [() => new Rig([{ rotation: [0, 0, 0] }]), /array of 4/],
    [() => new Rig([{ name: "x".repeat(1025) }]), /over 1024/],
    [() => new Rig(Array(65_537).fill({})), /the most is 65536/],
    [() => new Rig(figure(), { frames: Array(50_000).fill(base) }), /over 1000000/],
    [() => new Rig(figure(), { fixed: { head: 99 } }), /head is given bone 99/],
    [() => new Rig(figure(), { fixed: { head: "Kopf" } }), /names 0 bones/],
    [() => new Rig(figure(), { skinWeights: [1] }), /skinWeights must be/],
    [() => new Puppet(wrong({})), /made from a Rig/],
    [() => rig.ball(base.subarray(10), "head"), /21 bones need 210/],
    [() => puppet.pull(wrong("hand"), TARGET), /"hand" is not a ball; choose from pelvis/],
    [() => puppet.pull("left_wrist", wrong({ x: 0, y: 0, z: 0 })), /array of 3/],
    [() => puppet.shove("head", [Number.POSITIVE_INFINITY, 0, 0]), /impulse on head must be finite/],
    [() => puppet.turn("head", [0, 0, 0, 0]), /finite quaternion/],
    [() => puppet.setTone("head", 2), /from 0 to 1, not 2/],
    [() => puppet.setMode(wrong("Live")), /not a mode/],
    [() => puppet.step(-1, base, pose), /not negative, but is -1/],
    [() => puppet.step(FRAME, wrong([...base]), pose), /must be a Float32Array/],
    [() => puppet.step(FRAME, new Float32Array(base.length), pose), /zero rotation/],
    [() => puppet.copy(new Puppet(new Rig(figure()))), /same rig/],
    [() => puppet.copy(freed), /freed/],
    [() => freed.reset(), /freed/],
    [() => stepCrowd(Number.NaN, [member]), /puppet 0: the time step/],
    [() => stepCrowd(FRAME, [member, { puppet: freed, base, pose }]), /puppet 1: the puppet has been freed/],
    [() => stepCrowd(FRAME, [member, wrong(puppet)]), /puppet 1: a member must be/],
  ];
  for (const [call, message] of cases) assert.throws(call, message);
  assert.deepEqual(pose, base);
  assert.deepEqual(
    run(member, 20),
    after((fresh) => fresh.pull("left_wrist", TARGET), 20, new Rig(figure())),
  );
});
