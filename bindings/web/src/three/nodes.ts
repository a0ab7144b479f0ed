// Reads a skeleton and its poses from three.js objects.

import type { Mesh, Object3D } from "three";
import { type Bone, FLOATS_PER_BONE, type Pose } from "../types.js";

/** Everything below `root`, parents first, but for meshes that carry nothing. */
export function nodesBelow(root: Object3D): Object3D[] {
  const nodes: Object3D[] = [];
  root.traverse((node) => {
    if (node !== root && !((node as Mesh).isMesh && node.children.length === 0)) nodes.push(node);
  });
  return nodes;
}

export function indicesOf(nodes: readonly Object3D[]): Map<Object3D | null, number> {
  return new Map(nodes.map((node, index) => [node, index]));
}

export function bonesOf(nodes: readonly Object3D[]): Bone[] {
  const indices = indicesOf(nodes);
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
