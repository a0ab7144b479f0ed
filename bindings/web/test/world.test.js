import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { BALLS, Humanoid, World } from "spring-rig/world";
import { assertNear, distance, FRAME } from "./figure.js";
import { FACE, glbOf, vrm } from "./vrm.js";

/** A file that Rust's `reference_script` has written. */
const read = (/** @type {string} */ name) => readFileSync(new URL(`../page/${name}`, import.meta.url));
const mannequin = new Humanoid(read("mannequin.glb"));
const TARGET = [0.3, 1.4, 0.35];

/** A world whose character 0 has been given these. */
function given(/** @type {import("spring-rig/world").Action[]} */ ...actions) {
  const world = new World();
  world.add(mannequin);
  for (const action of actions) world.apply(0, action);
  return world;
}

function run(/** @type {World} */ world, frames = 90) {
  for (let frame = 0; frame < frames; frame++) world.step(FRAME);
  return world;
}

/** The greatest that a measure gets. */
function most(/** @type {World} */ world, /** @type {(world: World) => number} */ measure, frames = 90) {
  return Math.max(...Array.from({ length: frames }, () => measure(run(world, 1))));
}

test("a script with a string, a look and a link replays within 0.1 mm of Rust, with the same faces", (t) => {
  const world = given();
  world.play(`${read("script.json")}`, [0, world.add(mannequin)]);
  const lines = `${read("frames.txt")}`.trim().split(/\r?\n/);
  let worst = 0;
  for (const [row, line] of lines.entries()) {
    const [id, numbers] = [row % 2, line.split(" ").map(Number)];
    if (id === 0) world.step(FRAME);
    for (const ball of BALLS) worst = Math.max(worst, distance(world.ball(id, ball), numbers.splice(0, 3)));
    assertNear([world.weights(id).reduce((sum, weight) => sum + weight)], numbers, 0.001);
  }
  t.diagnostic(`${lines.length / 2} frames; the worst difference from Rust is ${(1000 * worst).toFixed(4)} mm`);
  assert.ok(lines.length > 300 && worst <= 0.0001);
});

test("a helper, an object and JSON are one action", () => {
  const helped = given();
  helped.drag(0, "left_wrist", TARGET);
  helped.look(0, [2, 1, 1]);
  const written = given({ drag: "left_wrist", to: Float32Array.from(TARGET) }, '{ "look": [2, 1, 1] }');
  assert.deepEqual(run(helped).pose(0), run(written).pose(0));
  assertNear(helped.ball(0, "left_wrist"), TARGET, 0.002);
  assert.ok(helped.face(0).gaze > 0.9);
});

test("a string, a mood, a text and a sound each show", () => {
  const smile = mannequin.weights.findIndex(({ name }) => name === "mouthSmileLeft");
  assert.ok(run(given({ string: "smile", until: Number.POSITIVE_INFINITY }), 600).weights(0)[smile] > 0.3);
  assert.ok(most(given({ string: "wave" }), (world) => world.ball(0, "right_wrist")[1]) > 1.4);
  assert.ok(run(given({ mind: { anger: 1 } })).face(0).browDownLeft > 0.3);
  assert.ok(most(given({ say: "What a day it has been" }), (world) => world.face(0).jawOpen) > 0.1);
  const hearing = given();
  const syllables = Float32Array.from({ length: 16_000 }, (_, at) => Math.sin(at) * Math.max(0, Math.sin(at / 400)));
  hearing.hear(0, syllables, 8000);
  assert.ok(most(hearing, (world) => world.face(0).jawOpen) > 0.1);
});

test("a base pose and its face pass through, and a file's clip plays", () => {
  const [world, base] = [given(), mannequin.rig.restPose()];
  const weights = Float32Array.from(mannequin.weights, (_, index) => index / 100);
  base[0] += 0.01;
  world.setBase(0, base, weights);
  assert.deepEqual([run(world, 1).pose(0), world.weights(0)], [base, weights]);
  const ankle = world.ball(0, "left_ankle");
  assert.ok(most(given({ play: "Walk" }), (it) => distance(it.ball(0, "left_ankle"), ankle)) > 0.2);
});

test("a script puts its cast on its marks unless told not to, and a checkpoint plays on to the same bits", () => {
  const link = { link: "left_wrist", to: { who: "bo", ball: "right_wrist" } };
  const script = { version: 1, duration: 2, others: [{ name: "bo", place: { left: 0.9 } }], actions: [link] };
  for (const inPlace of [false, true]) {
    const world = given();
    const bo = world.add(mannequin, { translation: [0.8, 0, 0] });
    world.play(script, [0, bo], inPlace);
    assertNear([world.place(bo).translation[0]], [inPlace ? 0.8 : 0.9], 1e-6);
    const saved = run(world, 5).clone();
    assertNear(run(world).ball(0, "left_wrist"), world.ball(bo, "right_wrist"), 0.01);
    assert.deepEqual(run(saved).pose(bo), world.pose(bo));
  }
});

test("a humanoid has a VRM's own map and its mesh's size", () => {
  const [small, large] = [0.15, 0.25].map((skull) => new Humanoid(vrm(1, skull)));
  assert.deepEqual([small.rig.map.head, small.rig.warnings.filter((it) => /guessed/.test(it))], [4, []]);
  assertNear([large.rig.height - small.rig.height], [0.1], 0.01);
  assert.deepEqual(small.weights, Array(2).fill({ bone: FACE, name: "" }));
  assert.equal(new Humanoid(vrm(), { left_collar: null }).rig.map.left_collar, null);
});

test("bad input throws its cause, and changes nothing", () => {
  const world = given({ string: "wave" });
  const wrong = (/** @type {any} */ value) => value;
  const circle = { say: {} };
  circle.say = circle;
  const script = { version: 1, duration: 1, place: { left: 2 } };
  /** @type {[() => unknown, RegExp][]} */
  const cases = [
    [() => new Humanoid(wrong("model.vrm")), /read from an ArrayBuffer/],
    [() => new Humanoid(new ArrayBuffer(2 ** 29 + 1)), /larger than 512 MiB/],
    [() => new Humanoid(vrm().subarray(0, 200)), /GLB in memory/],
    [() => new Humanoid(glbOf({ nodes: [{}] })), /not a humanoid/],
    [() => new Humanoid(vrm(), { head: "Kopf" }), /names 0 bones/],
    [() => mannequin.place(wrong({ lefts: 1 })), /lefts/],
    [() => mannequin.place({ height: 90 }), /height/],
    [() => world.add(wrong({})), /Humanoid/],
    [() => world.add(mannequin, { scale: 0 }), /a place needs/],
    [() => world.apply(0, { string: "wav" }), /wave/],
    [() => world.apply(0, { string: "nod", until: Number.NaN }), /until/],
    [() => world.apply(0, { who: "bo", string: "nod" }), /bo/],
    [() => world.apply(0, circle), /the action is not JSON/],
    [() => world.apply(0, wrong(undefined)), /null/],
    [() => world.apply(0.5, { string: "nod" }), /no character 0.5/],
    [() => world.pose(7), /no character 7/],
    [() => world.drag(0, "left_wrist", [0, Number.NaN, 0]), /NaN|finite/],
    [() => world.look(0, [0, 0]), /array of 3/],
    [() => world.setBase(0, mannequin.rig.restPose(), [1]), /the weights must be an array of/],
    [() => world.play({ ...script, base: { clip: "Run" } }, [0]), /base.clip/],
    [() => world.play(script, []), /one for each role/],
    [() => world.step(-1), /seconds/],
  ];
  for (const [call, message] of cases) assert.throws(call, message);
  assert.deepEqual(run(world).pose(0), run(given({ string: "wave" })).pose(0));
  assert.deepEqual(world.place(0), given().place(0));
});
