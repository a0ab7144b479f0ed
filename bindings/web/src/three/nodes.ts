// Reads a skeleton and its poses from three.js objects.

import type { Mesh, Object3D, SkinnedMesh } from "three";
import { type Bone, FLOATS_PER_BONE, type Pose } from "../index.js";

/** Fewer bones than this with skin on them are a prop on a bare skeleton, and say nothing of the body. */
const FEWEST_CLOTHED_BONES = 6;

/** Everything below `root`, parents first, but for meshes that carry nothing. */
export function nodesBelow(root: Object3D): Object3D[] {
  const nodes: Object3D[] = [];
  root.traverse((node) => {
    if (node !== root && !((node as Mesh).isMesh && node.children.length === 0)) nodes.push(node);
  });
  return nodes;
}

export function bonesOf(nodes: readonly Object3D[]): Bone[] {
  const indices = new Map<Object3D | null, number>(nodes.map((node, index) => [node, index]));
  return nodes.map((node) => ({
    // GLTFLoader drops the dots from a name such as `hand.L`, and keeps the file's own here.
    name: typeof node.userData.name === "string" ? node.userData.name : node.name,
    parent: indices.get(node.parent),
    translation: node.position.toArray(),
    rotation: node.quaternion.toArray(),
    scale: node.scale.toArray(),
  }));
}

export function readPose(nodes: readonly Object3D[], pose: Pose): void {
  for (let bone = 0, at = 0; bone < nodes.length; bone++, at += FLOATS_PER_BONE) {
    const { position, quaternion, scale } = nodes[bone];
    position.toArray(pose, at);
    quaternion.toArray(pose, at + 3);
    scale.toArray(pose, at + 7);
  }
}

/** For each node, the sum of its vertex weights, where a rigid mesh counts in full for its parent. */
export function skinWeights(root: Object3D, nodes: readonly Object3D[]): Float64Array | undefined {
  const indices = new Map<Object3D | null, number>(nodes.map((node, index) => [node, index]));
  const weights = new Float64Array(nodes.length);
  const add = (bone: number | undefined, weight: number) => {
    if (bone !== undefined) weights[bone] += weight;
  };
  root.traverse((node) => {
    if (!(node as Mesh).isMesh) return;
    const { geometry, skeleton } = node as SkinnedMesh;
    const { position, skinIndex, skinWeight } = geometry.attributes;
    if (!(skeleton && skinIndex && skinWeight)) return add(indices.get(node.parent), position?.count ?? 0);
    const bones = skeleton.bones.map((bone) => indices.get(bone));
    for (let vertex = 0; vertex < skinIndex.count; vertex++) {
      for (let slot = 0; slot < skinIndex.itemSize; slot++) {
        add(bones[skinIndex.getComponent(vertex, slot)], skinWeight.getComponent(vertex, slot));
      }
    }
  });
  return weights.filter((weight) => weight > 0).length < FEWEST_CLOTHED_BONES ? undefined : weights;
}
