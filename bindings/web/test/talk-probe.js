// Runs in the talking page, and reads what three.js would draw.

import * as THREE from "three";
import { ada, camera, gltf, renderer, scene } from "../page/talk.js";

const render = renderer.render.bind(renderer);
// Drawing is slow without a graphics card, so it is done only on request.
renderer.render = () => scene.updateMatrixWorld();
camera.updateMatrixWorld();

const bone = (/** @type {import("spring-rig").Joint} */ joint) => ada.nodes[ada.rig.map[joint] ?? -1];
const at = (/** @type {import("spring-rig").Joint} */ joint) => bone(joint).getWorldPosition(new THREE.Vector3());
const headTurn = () => bone("head").getWorldQuaternion(new THREE.Quaternion());
const AHEAD = new THREE.Vector3(0, 0, 1);
const aheadOfHead = AHEAD.clone().applyQuaternion(headTurn().invert());

/** The morph targets that shut the eyes, as a VRM states them or else by name. */
const lids = (() => {
  const { VRM, VRMC_vrm } = gltf.parser.json.extensions ?? {};
  const group = VRM?.blendShapeMaster.blendShapeGroups.find((/** @type {any} */ it) => it.presetName === "blink");
  /** @type {{ weights: number[], index: number, full: number }[]} */
  const found = [];
  const add = (/** @type {THREE.Object3D} */ object, /** @type {number} */ index, full = 1) =>
    object.traverse((/** @type {any} */ { morphTargetInfluences: weights }) => {
      if (weights) found.push({ weights, index, full });
    });
  for (const { mesh, index, weight } of group?.binds ?? []) {
    add(ada.nodes[gltf.parser.json.nodes.findIndex((/** @type {any} */ it) => it.mesh === mesh)], index, weight / 100);
  }
  for (const { node, index, weight } of VRMC_vrm?.expressions?.preset?.blink?.morphTargetBinds ?? []) {
    add(ada.nodes[node], index, weight);
  }
  if (found.length > 0) return found;
  scene.traverse((/** @type {any} */ mesh) => {
    for (const [name, index] of Object.entries(mesh.morphTargetDictionary ?? {}))
      if (/blink/i.test(name)) add(mesh, index);
  });
  return found;
})();

/** Runs frames. For each: how shut the eyes are, the left wrist in the window, and the right one in the world. */
export function watch(/** @type {number} */ frames) {
  return Array.from({ length: frames }, () => {
    /** @type {any} */ (window).runFrames(1);
    const { x, y } = at("left_wrist").project(camera);
    return {
      lids: Math.min(1, ...lids.map(({ weights, index, full }) => weights[index] / full)),
      held: [((1 + x) * innerWidth) / 2, ((1 - y) * innerHeight) / 2],
      free: at("right_wrist").toArray(),
    };
  });
}

/** Degrees by which the head has turned, and by which it misses the pointer's ray. */
export function facing(/** @type {number[]} */ [x, y]) {
  const caster = new THREE.Raycaster();
  caster.setFromCamera(new THREE.Vector2((2 * x) / innerWidth - 1, 1 - (2 * y) / innerHeight), camera);
  const [sight, point] = [aheadOfHead.clone().applyQuaternion(headTurn()), new THREE.Vector3()];
  caster.ray.distanceSqToSegment(at("head"), at("head").addScaledVector(sight, 10), point);
  const [miss, turn] = [point.sub(at("head")), AHEAD].map((way) => THREE.MathUtils.radToDeg(sight.angleTo(way)));
  return { miss, turn };
}

export function pixels() {
  render(scene, camera);
  const { width, height } = renderer.domElement;
  const [gl, bytes] = [renderer.getContext(), new Uint8Array(4 * width * height)];
  gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, bytes);
  return new Uint32Array(bytes.buffer);
}

/** Waits up to 15 s for a blink, and counts the pixels that it changes. */
export function blink() {
  if (lids.length === 0) return null;
  let shut = 0;
  for (let frame = 0; frame < 900 && shut <= 0.9; frame++) [{ lids: shut }] = watch(1);
  const [closed, kept] = [pixels(), lids.map(({ weights, index }) => weights[index])];
  for (const { weights, index } of lids) weights[index] = 0;
  const open = pixels();
  for (const [lid, { weights, index }] of lids.entries()) weights[index] = kept[lid];
  return { shut, pixels: open.filter((pixel, index) => pixel !== closed[index]).length };
}

/** Runs frames, and tells for each how far the jaw is open. */
export function jaw(/** @type {number} */ frames) {
  return Array.from({ length: frames }, () => {
    watch(1);
    let open = Number.NaN;
    scene.traverse((/** @type {any} */ { morphTargetDictionary: names, morphTargetInfluences: weights }) => {
      if (names?.jawOpen !== undefined) open = weights[names.jawOpen];
    });
    return open;
  });
}

/** Hands over half a second of a synthesiser's answer: a buzz, in which the lips close at 0.3 s. */
export function stream() {
  const visemes = [
    { viseme: "aa", t: 0 },
    { viseme: "PP", t: 0.3 },
    { viseme: "aa", t: 0.38, until: 0.5 },
  ];
  ada.apply({ speak: [], visemes });
  const buzz = Float32Array.from({ length: 8000 }, (_, index) => 0.3 * Math.sin(index / 16));
  ada.hear(buzz, 16000);
}

export function cutShort() {
  ada.apply({ stop: "speaking" });
}
