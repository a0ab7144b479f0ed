import assert from "node:assert/strict";
import { test } from "node:test";
import { BALLS } from "spring-rig";
import { Character, updateCrowd } from "spring-rig/three";
import * as THREE from "three";
import { assertNear, distance, FRAME, figure } from "./figure.js";

/** The figure, in a group that the tests can move. */
function model() {
  const root = new THREE.Group();
  /** @type {THREE.Bone[]} */
  const bones = [];
  for (const { name, parent, translation } of figure()) {
    const bone = new THREE.Bone();
    bone.name = name;
    bone.position.fromArray(translation);
    (bones[parent] ?? root).add(bone);
    bones.push(bone);
  }
  const holder = new THREE.Group().add(root);
  const bone = (/** @type {string} */ name) => /** @type {THREE.Bone} */ (root.getObjectByName(name));
  /** Where a renderer would draw a bone. */
  const drawn = (/** @type {string} */ name) => {
    holder.updateMatrixWorld();
    return new THREE.Vector3().setFromMatrixPosition(bone(name).matrixWorld);
  };
  return { root, holder, bone, drawn, mixer: new THREE.AnimationMixer(root), character: new Character(root) };
}

/** @param {ReturnType<typeof model>} played */
function play({ mixer, character }, frames = 120) {
  for (let frame = 0; frame < frames; frame++) {
    mixer.update(FRAME);
    character.update(FRAME);
  }
}

/** Turns one bone from `from` radians to `to` and back, and leaves the others alone. */
function sway(/** @type {string} */ bone, from = 0, to = 0.3) {
  const values = [from, to, from].flatMap((angle) => [Math.sin(angle / 2), 0, 0, Math.cos(angle / 2)]);
  return new THREE.AnimationClip(bone, 2, [new THREE.QuaternionKeyframeTrack(`${bone}.quaternion`, [0, 1, 2], values)]);
}

test("no trace of a drag stays in bones that the clips move, hold still, fade in or leave alone", () => {
  const [dragged, left] = [model(), model()];
  dragged.character.pull("left_wrist", new THREE.Vector3(0.2, 1.5, 0.7));
  for (const each of [dragged, left]) {
    each.mixer.clipAction(sway("Spine")).play();
    each.mixer.clipAction(sway("LeftUpperArm", 0.2, 0.2)).play();
    play(each);
    each.mixer.clipAction(sway("LeftLowerArm")).setEffectiveWeight(0.5).play();
    play(each, 10);
  }
  assert.ok(distance(dragged.drawn("LeftHand"), left.drawn("LeftHand")) > 0.3);
  dragged.character.release("left_wrist");
  for (const each of [dragged, left]) play(each, 400);
  for (const { name } of figure()) assert.deepEqual(dragged.drawn(name), left.drawn(name));
  assert.ok(dragged.character.nodes.every((node) => node.matrixAutoUpdate));
});

test("a constraint that reads a bone's quaternion after the update sees the turn that is drawn", async () => {
  const turned = model();
  const { character, bone, drawn } = turned;
  const twist = new THREE.Quaternion().setFromAxisAngle(new THREE.Vector3(1, 0, 0), 0.6);
  character.turn("left_wrist", character.orientation("left_wrist").premultiply(twist));
  character.pull("pelvis", new THREE.Vector3(0, 0.8, 0));
  play(turned);
  for (const { matrix, position, quaternion, scale } of character.nodes.filter((node) => !node.matrixAutoUpdate)) {
    assert.deepEqual(new THREE.Matrix4().compose(position, quaternion, scale), matrix);
  }
  assert.ok(bone("LeftHand").quaternion.angleTo(new THREE.Quaternion()) > 0.1 && bone("Hips").position.y < 0.9);

  // Between frames the properties are the host's again, and the picture stays.
  const hand = drawn("LeftHand");
  await Promise.resolve();
  assert.deepEqual([bone("LeftHand").quaternion.toArray(), bone("Hips").position.y], [[0, 0, 0, 1], 0.96]);
  assert.deepEqual(drawn("LeftHand"), hand);
});

test("no trace of a drag stays in bones that code sets by one angle or coordinate, or that a stopped clip restores", () => {
  const [dragged, left] = [model(), model()];
  dragged.character.pull("left_wrist", new THREE.Vector3(0.2, 1.2, 1));
  for (const each of [dragged, left]) {
    for (let frame = 0; frame < 60; frame++) {
      each.bone("Chest").rotation.y += 0.005;
      each.bone("Hips").position.x = frame / 600;
      play(each, 1);
    }
    const action = each.mixer.clipAction(sway("LeftUpperArm")).play();
    play(each, 10);
    action.stop();
  }
  dragged.character.release("left_wrist");
  for (const each of [dragged, left]) play(each, 400);
  for (const { name } of figure()) assert.deepEqual(dragged.drawn(name), left.drawn(name));
});

test("a character that is stretched one way still reaches its point", () => {
  const stretched = model();
  const target = new THREE.Vector3(0.3, 1.6, 0.3);
  stretched.root.scale.set(1.2, 1.3, 0.9);
  stretched.character.pull("left_wrist", target);
  play(stretched);
  assertNear(stretched.drawn("LeftHand"), target, 0.001);
});

for (const scale of [
  [1, 1, 1],
  [0.01, 0.01, 0.01],
  [40, 40, 40],
  [-2, 2, 2],
]) {
  test(`drives are in world space, in a holder that is moved, turned and scaled by ${scale}`, () => {
    const placed = model();
    const { holder, character, drawn } = placed;
    const size = scale[1];
    holder.position.set(5, 2, -3).multiplyScalar(size);
    holder.rotation.set(0.3, 2, 0);
    holder.scale.fromArray(scale);

    const before = drawn("Chest");
    character.shove("chest", new THREE.Vector3(30, 0, 0));
    play(placed, 8);
    const moved = drawn("Chest").sub(before);
    assert.ok(moved.x > 0.02 * size && moved.normalize().x > 0.8, `${moved.toArray()}`);

    const target = holder.localToWorld(new THREE.Vector3(0.3, 1.3, 0.3));
    character.pin("left_wrist", target);
    for (const _ of ["in place", "after the holder has moved on"]) {
      play(placed);
      assertNear(drawn("LeftHand"), target, 0.001 * size);
      assertNear(character.ball("left_wrist"), target, 0.001 * size);
      holder.position.x += 0.1 * size;
      holder.rotation.y += 0.2;
    }

    character.reset();
    const gaze = () => new THREE.Vector3(0, 0, 1).transformDirection(placed.bone("Head").matrixWorld);
    drawn("Head");
    const turn = new THREE.Quaternion().setFromAxisAngle(new THREE.Vector3(0, 1, 0), 0.4);
    const wanted = gaze().applyQuaternion(turn);
    character.turn("head", character.orientation("head").premultiply(turn));
    play(placed);
    drawn("Head");
    assertNear(gaze(), wanted, 0.01);
  });

  test(`so are the surroundings, in a holder scaled by ${scale}`, () => {
    const placed = model();
    const { root, holder, character, drawn } = placed;
    const size = scale[1];
    const sized = (/** @type {number[]} */ ...numbers) => new THREE.Vector3(...numbers).multiplyScalar(size);
    holder.position.copy(sized(5, 2, -3));
    holder.rotation.y = 2;
    holder.scale.fromArray(scale);
    root.rotation.y = -0.5;

    const head = drawn("Head");
    for (const bend of [
      () => character.setWind({ x: 20, y: 0, z: 0 }),
      () => character.setAcceleration(sized(-2, 0, 0)),
    ]) {
      bend();
      play(placed, 30);
      const moved = drawn("Head").sub(head);
      assert.ok(moved.x > 0.01 * size && moved.normalize().x > 0.7, `${bend}: ${moved.toArray()}`);
      character.reset();
    }

    const [near, far] = [-9, 9].map((z) => sized(14.6, 3.3, z));
    /** @type {import("spring-rig/three").Shape[]} */
    const walls = [
      { form: "sphere", centre: sized(14.6, 3.3, -3), radius: 9 * size },
      { form: "capsule", ends: [near, far], radius: 9 * size },
      { form: "cuboid", centre: sized(6.6, 3, -3), halfSize: sized(3, 3, 1), rotation: { x: 0, y: 1, z: 0, w: 1 } },
      { form: "plane", point: sized(5.6, 0, 0), normal: { x: -1, y: 0, z: 0 } },
    ];
    for (const wall of walls) {
      character.setShapes([wall]);
      character.pull("left_wrist", sized(7, 3.3, -3));
      play(placed, 60);
      const hand = character.capsules().left_wrist;
      assert.ok(hand && character.effort("left_wrist").x > 50);
      assertNear([Math.max(hand.ends[0].x, hand.ends[1].x) + hand.radius], [5.6 * size], 0.015 * size);
      character.reset();
    }

    character.setShapes([]);
    character.setFloor(2 * size);
    character.setGravity(2 * size);
    holder.position.y += size;
    character.throw(sized(2, 0, 0));
    play(placed, 30);
    assertNear(drawn("Hips"), sized(6, 3.71, -3), 0.25 * size);
    character.setGravity(10 * size);
    play(placed, 150);
    const [lying, origin] = [drawn("Hips"), root.getWorldPosition(new THREE.Vector3())];
    assertNear([lying.y], [2.2 * size], 0.2 * size);
    const travel = character.takeTravel();
    assert.ok(travel.x > size);
    assertNear(root.getWorldPosition(new THREE.Vector3()), origin.add(travel), 1e-5 * size);
    assertNear(drawn("Hips"), lying, 1e-4 * size);
    play(placed, 1);
    assertNear(drawn("Hips"), lying, 0.02 * size);
  });
}

test("a held character can be scaled to nothing and back", () => {
  const held = model();
  const target = new THREE.Vector3(0.3, 1.3, 0.3);
  held.character.pull("left_wrist", target);
  held.character.turn("head", new THREE.Quaternion());
  for (const size of [0, 1]) {
    held.root.scale.setScalar(size);
    play(held);
  }
  assertNear(held.drawn("LeftHand"), target, 0.001);
});

test("copies share a rig, update together as they would alone, and are handed back", () => {
  const alone = model();
  const copies = [1, 2, 3].map(() => new Character(alone.root.clone(), { rig: alone.character.puppet.rig }));
  for (const character of [alone.character, ...copies]) character.shove("head", { x: 0, y: 0, z: 20 });
  play(alone, 10);
  for (let frame = 0; frame < 10; frame++) updateCrowd(FRAME, copies);
  for (const ball of BALLS) assert.deepEqual(copies[2].ball(ball), alone.character.ball(ball));
  assert.deepEqual(copies[2].nodes[4].getWorldPosition(new THREE.Vector3()), alone.drawn("Head"));
  assert.notDeepEqual(alone.drawn("Head"), model().drawn("Head"));
  alone.character.dispose();
  assert.deepEqual(alone.drawn("Head"), model().drawn("Head"));
});

test("a model that rests in a sprawl is measured as its skin was bound, whatever the mesh's unit", () => {
  const { root, holder, bone, character } = model();
  holder.scale.setScalar(100);
  holder.updateMatrixWorld();
  const mesh = new THREE.SkinnedMesh();
  mesh.bind(new THREE.Skeleton(figure().map(({ name }) => bone(name))));
  root.add(mesh);
  bone("LeftUpperLeg").rotation.x = -1.5;
  bone("Hips").position.y += 0.5;
  const { floor, height, warnings } = new Character(root).puppet.rig;
  assert.match(warnings.join(), /measured in the bind pose/);
  assertNear([floor, height], [character.puppet.rig.floor, character.puppet.rig.height], 0.001);
});

test("what is not a character is refused", () => {
  const { character } = model();
  assert.throws(() => new Character(new THREE.Group()), /not a humanoid/);
  assert.throws(() => new Character(/** @type {any} */ ({ scene: character.object })), /such as gltf.scene/);
  assert.throws(() => new Character(new THREE.Group(), { rig: character.puppet.rig }), /must be copies/);
  assert.throws(() => character.pull("head", { x: Number.NaN, y: 0, z: 0 }), /must be finite/);
  const nan = { x: Number.NaN, y: 0, z: 0 };
  assert.throws(() => character.setFloor(Number.NaN), /floor must be finite/);
  assert.throws(() => character.setGravity(Number.NaN), /gravity must be finite/);
  assert.throws(() => character.setWind(nan), /wind's velocity must be finite/);
  assert.throws(() => character.setAcceleration(nan), /acceleration must be finite/);
  assert.throws(() => character.throw(nan), /velocity must be finite/);
  assert.throws(() => character.setShapes([{ form: "sphere", centre: nan, radius: 1 }]), /shape 0 needs a centre/);
  character.update(FRAME);
  assert.ok(character.puppet.isAsleep());
});
