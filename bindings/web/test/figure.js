// A plain humanoid, and measures that the tests share.

import assert from "node:assert/strict";

export const FRAME = 1 / 60;

/** @type {[name: string, parent: string, x: number, y: number, z: number][]} */
const TRUNK = [
  ["Hips", "", 0, 0.96, 0],
  ["Spine", "Hips", 0, 0.11, 0],
  ["Chest", "Spine", 0, 0.17, 0],
  ["Neck", "Chest", 0, 0.24, 0],
  ["Head", "Neck", 0, 0.09, 0.01],
];

/** @type {typeof TRUNK} */
const LEFT_SIDE = [
  ["Shoulder", "Chest", 0.04, 0.19, 0],
  ["UpperArm", "Shoulder", 0.14, 0, 0],
  ["LowerArm", "UpperArm", 0.2, -0.2, 0],
  ["Hand", "LowerArm", 0.16, -0.16, 0.12],
  ["UpperLeg", "Hips", 0.09, -0.05, 0],
  ["LowerLeg", "UpperLeg", 0, -0.42, 0.05],
  ["Foot", "LowerLeg", 0, -0.42, -0.05],
  ["Toes", "Foot", 0, -0.07, 0.14],
];

export function figure() {
  /** @type {{ name: string, parent: number, translation: number[] }[]} */
  const bones = [];
  for (const [side, rows] of /** @type {const} */ ([
    ["", TRUNK],
    ["Left", LEFT_SIDE],
    ["Right", LEFT_SIDE],
  ])) {
    for (const [name, above, x, y, z] of rows) {
      const parent = bones.findIndex((bone) => bone.name === above || bone.name === side + above);
      bones.push({ name: side + name, parent, translation: [side === "Right" ? -x : x, y, z] });
    }
  }
  return bones;
}

/**
 * @param {Iterable<number>} a
 * @param {Iterable<number>} b
 */
export function distance(a, b) {
  const others = [...b];
  return Math.hypot(...[...a].map((value, index) => value - others[index]));
}

/**
 * @param {Iterable<number>} a
 * @param {Iterable<number>} b
 * @param {number} most
 */
export function assertNear(a, b, most) {
  assert.ok(distance(a, b) <= most, `${[...a]} is ${distance(a, b)} from ${[...b]}, which is over ${most}`);
}
