import assert from "node:assert/strict";
import { test } from "node:test";
import { Cast } from "spring-rig/three/world";
import * as THREE from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { assertNear, FRAME } from "./figure.js";
import { FACE, vrm } from "./vrm.js";

/** @typedef {import("spring-rig/three/world").Actor} Actor */

const load = (version = 1) => new GLTFLoader().parseAsync(Uint8Array.from(vrm(version)).buffer, "");

function run(/** @type {Cast} */ cast, frames = 120) {
  for (let frame = 0; frame < frames; frame++) cast.update(FRAME);
}

/** Where a renderer would draw a joint. */
function drawn(/** @type {Actor} */ { nodes, rig }, /** @type {import("spring-rig").Joint} */ joint) {
  return nodes[rig.map[joint] ?? -1].getWorldPosition(new THREE.Vector3());
}

for (const version of [0, 1]) {
  test(`a VRM ${version} blinks by its own expression, over the host's weights, and leaves no trace`, async () => {
    const cast = new Cast();
    const actor = await cast.add(await load(version));
    const parts = actor.nodes[FACE].children.map(
      (part) => /** @type {THREE.Mesh} */ (part).morphTargetInfluences ?? [],
    );
    for (const weights of parts) weights[0] = 0.25;
    actor.apply({ autonomy: ["blink"] });
    for (const _ of ["once", "again"]) {
      for (let frame = 0; frame < 900 && parts[0][1] < 0.9; frame++) run(cast, 1);
      assert.ok(parts[0][1] >= 0.9);
      assert.deepEqual(parts[1], [0.25, parts[0][1]]);
      if (_ === "once") run(cast, 30);
      else actor.dispose();
      assertNear(parts[0], [0.25, 0], 1e-3);
    }
    assert.deepEqual(cast.actors, []);
  });

  test(`it walks round a ball, and its object follows while its planted foot stays`, async () => {
    const cast = new Cast();
    const actor = await cast.add(await load(version));
    actor.stand({ height: 1.75 });
    cast.setShapes([{ form: "sphere", centre: { x: 0, y: 0.6, z: 1.5 }, radius: 0.4 }]);
    run(cast, 1);
    actor.apply({ walk: [{ to: new THREE.Vector3(0, 0, 3) }] });
    const feet = () => [drawn(actor, "left_ankle"), drawn(actor, "right_ankle")];
    let [widest, rests] = [0, 0];
    for (let frame = 0; frame < 420; frame++) {
      const before = feet();
      run(cast, 1);
      actor.takeTravel();
      widest = Math.max(widest, Math.abs(actor.object.position.x));
      const isPlanted = feet().some((foot, side) => foot.distanceTo(before[side]) < 0.001);
      if (actor.status().doing === "walking" && isPlanted) rests++;
    }
    assert.ok(widest > 0.5 && rests > 60, `${widest} ${rests}`);
    assert.equal(actor.status().doing, "standing");
    assertNear(actor.status().at, [0, 0, 3], 0.05);
    assertNear(actor.object.position, [0, 0, 3], 0.15);
  });

  test(`one approaches another, and they take turns`, async () => {
    const cast = new Cast();
    const [ada, bo] = [await cast.add(await load(version), { name: "ada" }), await cast.add(await load(version))];
    ada.stand({ height: 1.75 });
    bo.stand({ height: 1.6, forward: 3, turn: 180 });
    run(cast, 1);
    bo.apply({ approach: "ada" });
    bo.apply({ say: "Hello there.", to: "ada" });
    ada.apply({ say: "Hello." });
    const told = [];
    for (let frame = 0; frame < 600; frame++) {
      run(cast, 1);
      told.push(...cast.world.events().map(({ who, event }) => `${who} ${event}`));
    }
    assert.deepEqual(
      told.filter((it) => /joins|takes_turn/.test(it)),
      ["ada joins", "1 joins", "1 takes_turn", "ada takes_turn"],
    );
  });

  test(`its drives and shapes are in world space, in a holder that is moved, turned and scaled`, async () => {
    const cast = new Cast();
    const actor = await cast.add(await load(version));
    const holder = new THREE.Group().add(actor.object);
    holder.position.set(5, 2, -3);
    holder.rotation.y = 2;
    holder.scale.setScalar(1.2);
    const chest = drawn(actor, "chest");
    actor.shove("chest", { x: 30, y: 0, z: 0 });
    run(cast, 8);
    const moved = drawn(actor, "chest").sub(chest);
    assert.ok(moved.x > 0.02 && moved.normalize().x > 0.8, `${moved.toArray()}`);

    actor.stand({ left: 1, height: 1.75 });
    run(cast, 240);
    assertNear(actor.ball("head_top"), [1, 1.75, 0], 0.03);
    const target = new THREE.Vector3(1.3, 1.3, 0.4);
    actor.apply({ drag: "left_wrist", to: target });
    for (const _ of ["in place", "after the holder has moved on"]) {
      run(cast);
      assertNear(drawn(actor, "left_wrist"), target, 0.002);
      holder.position.x += 0.05;
    }
    cast.setShapes([{ form: "plane", point: { x: 0, y: 0, z: 0.6 }, normal: { x: 0, y: 0, z: -1 } }]);
    actor.pull("left_wrist", { x: 1.3, y: 1.3, z: 2 });
    run(cast);
    assertNear([drawn(actor, "left_wrist").z], [0.5], 0.1);
  });
}

test("a script moves the objects to its marks, and joins two models", async () => {
  const cast = new Cast();
  const [ada, bo] = [await cast.add(await load(0)), await cast.add(await load(1))];
  const link = { link: "right_wrist", to: { who: "bo", ball: "right_wrist" } };
  cast.play({ version: 1, duration: 2, others: [{ name: "bo", place: { forward: 0.9, turn: 180 } }], actions: [link] });
  run(cast);
  assertNear([drawn(bo, "left_ankle").z - drawn(ada, "left_ankle").z], [0.9], 0.02);
  assertNear(drawn(ada, "right_wrist"), drawn(bo, "right_wrist"), 0.01);
});

test("the object follows a felled body, and nothing is seen to move", async () => {
  const cast = new Cast();
  const actor = await cast.add(await load());
  actor.shove("chest", { x: 0, y: 0, z: -250 });
  run(cast, 900);
  const [pelvis, travel] = [drawn(actor, "pelvis"), actor.takeTravel()];
  assert.ok(travel.z < -0.3, `${travel.z}`);
  assertNear(actor.object.position, travel, 1e-5);
  assertNear(drawn(actor, "pelvis"), pelvis, 1e-4);
  run(cast, 1);
  assertNear(drawn(actor, "pelvis"), pelvis, 0.01);
});

test("what cannot act is refused", async () => {
  const [cast, gltf, mirrored] = [new Cast(), await load(), await load()];
  const actor = await cast.add(gltf, { name: "ada" });
  mirrored.scene.scale.x = -1;
  await assert.rejects(cast.add(/** @type {any} */ (gltf.scene)), /what GLTFLoader gives/);
  await assert.rejects(cast.add(gltf), /in the cast already/);
  await assert.rejects(cast.add(mirrored), /a place needs/);
  assert.throws(() => new Cast().play({ version: 1, duration: 1 }, [actor]), /not in this cast/);
  assert.throws(() => cast.update(Number.NaN), /seconds/);
  actor.apply({ who: "ada", string: "nod" });
  cast.update(1000);
  assert.deepEqual(cast.actors, [actor]);
});
