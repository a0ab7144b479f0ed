// The tests' own avatar, and what a GLB's animation does.

import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { AnimationClip, AnimationMixer, Object3D, QuaternionKeyframeTrack, Vector3, VectorKeyframeTrack } from "three";
import { glbOf } from "../vrm.js";
import { program } from "./user.js";

/** @returns {{ json: any, binary: Buffer<ArrayBuffer> }} */
export function split(/** @type {Buffer} */ glb) {
  const end = 20 + glb.readUInt32LE(12);
  return {
    json: JSON.parse(`${glb.subarray(20, end)}`),
    binary: Buffer.from(new Uint8Array(glb.subarray(end + 8)).buffer),
  };
}

/** Writes the mannequin as a VRM 1.0 that may be passed on, with no clips. */
export function writeAvatar(/** @type {string} */ file) {
  execFileSync(program, ["export", "mannequin", "-o", `${file}.glb`], { stdio: "ignore" });
  execFileSync(program, ["export", "mannequin", "-o", `${file}.vrma`], { stdio: "ignore" });
  const [{ json, binary }, motion] = ["glb", "vrma"].map((kind) => split(readFileSync(`${file}.${kind}`)));
  const named = (/** @type {number} */ node) =>
    json.nodes.findIndex((/** @type {any} */ it) => it.name === motion.json.nodes[node].name);
  const bones = Object.entries(motion.json.extensions.VRMC_vrm_animation.humanoid.humanBones);
  const humanBones = Object.fromEntries(bones.map(([bone, { node }]) => [bone, { node: named(node) }]));
  const VRMC_vrm = { specVersion: "1.0", meta: { allowRedistribution: true }, humanoid: { humanBones } };
  writeFileSync(file, glbOf({ ...json, animations: undefined, extensions: { VRMC_vrm } }, binary));
  return file;
}

/** Where each node is at 30 times of the last animation. */
export function places(/** @type {Buffer} */ glb) {
  const { json, binary } = split(glb);
  const numbers = (/** @type {number} */ index) => {
    const { bufferView, byteOffset = 0, count, type } = json.accessors[index];
    const start = byteOffset + (json.bufferViews[bufferView].byteOffset ?? 0);
    return new Float32Array(binary.buffer, start, count * (type === "SCALAR" ? 1 : Number(type[3])));
  };
  const root = new Object3D();
  /** @type {Object3D[]} */
  const nodes = json.nodes.map(({ translation = [0, 0, 0], rotation = [0, 0, 0, 1], scale = [1, 1, 1] }) => {
    const node = new Object3D();
    node.position.fromArray(translation);
    node.quaternion.fromArray(rotation);
    node.scale.fromArray(scale);
    return node;
  });
  root.add(...nodes);
  for (const [index, node] of nodes.entries())
    for (const child of json.nodes[index].children ?? []) node.add(nodes[child]);
  const { channels, samplers } = json.animations.at(-1);
  const tracks = channels.flatMap((/** @type {any} */ { sampler, target: { node, path } }) => {
    const [times, values] = [numbers(samplers[sampler].input), numbers(samplers[sampler].output)];
    if (path === "rotation") return new QuaternionKeyframeTrack(`${nodes[node].uuid}.quaternion`, times, values);
    return path === "translation" ? new VectorKeyframeTrack(`${nodes[node].uuid}.position`, times, values) : [];
  });
  const [mixer, clip] = [new AnimationMixer(root), new AnimationClip("", -1, tracks)];
  mixer.clipAction(clip).play();
  return Array.from({ length: 30 }, (_, frame) => {
    mixer.setTime((clip.duration * frame) / 30);
    return nodes.map((node) => node.getWorldPosition(new Vector3()));
  });
}

/** The furthest that a node is from itself, between two lists of places. */
export const furthest = (/** @type {Vector3[]} */ one, /** @type {Vector3[]} */ other) =>
  Math.max(...one.map((place, node) => place.distanceTo(other[node])));
