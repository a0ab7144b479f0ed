// What a model's meshes say about its humanoid.

import { Matrix4, type Mesh, type Object3D, Quaternion, type Skeleton, type SkinnedMesh, Vector3 } from "three";
import { FLOATS_PER_BONE, type Hints, type Pose } from "../types.js";
import { indicesOf, readPose } from "./nodes.js";

/** Fewer bones than this with skin on them are a prop on a bare skeleton, and say nothing of the body. */
const FEWEST_CLOTHED_BONES = 6;

const IDENTITY = new Matrix4();

export function skinHints(root: Object3D, nodes: readonly Object3D[]): Hints {
  const weights = skinWeights(root, nodes);
  return { skinWeights: weights, bindPose: bindPose(root, nodes, weights) };
}

/** For each node, the sum of its vertex weights, where a rigid mesh counts in full for its parent. */
function skinWeights(root: Object3D, nodes: readonly Object3D[]): Float64Array | undefined {
  const indices = indicesOf(nodes);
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

/** The pose in which the largest skin was bound. Nodes that it does not name stay as they are. */
function bindPose(root: Object3D, nodes: readonly Object3D[], weights?: Float64Array): Pose | undefined {
  const skin = largestSkin(root);
  if (!skin) return undefined;
  const inverses = new Map<Object3D, Matrix4>(skin.bones.map((bone, index) => [bone, skin.boneInverses[index]]));
  const pose = new Float32Array(nodes.length * FLOATS_PER_BONE);
  readPose(nodes, pose);

  const inRoot = new Map<Object3D | null, Matrix4>([[root, new Matrix4()]]);
  const [position, rotation, scale] = [new Vector3(), new Quaternion(), new Vector3()];
  let toRoot: Matrix4 | undefined;
  for (const [bone, node] of nodes.entries()) {
    const parent = inRoot.get(node.parent) as Matrix4;
    const matrix = new Matrix4().compose(node.position, node.quaternion, node.scale).premultiply(parent);
    inRoot.set(node, matrix);
    const inverse = inverses.get(node);
    // Some exporters give a bone that moves no skin the identity, which says nothing of where it was.
    if (!inverse || (weights?.[bone] === 0 && inverse.equals(IDENTITY))) continue;
    // The mesh's space may have any unit. The topmost bone tells which.
    toRoot ??= new Matrix4().scale(scale.setScalar(Math.cbrt(matrix.determinant() * inverse.determinant())));
    matrix.copy(inverse).invert().premultiply(toRoot);
    const local = parent.clone().invert().multiply(matrix);
    // A mirror can be split in several ways, and a collapsed bone in none.
    if (!(local.determinant() > 0)) return undefined;
    local.decompose(position, rotation, scale);
    pose.set([...position, ...rotation.normalize(), ...scale], bone * FLOATS_PER_BONE);
  }
  return pose.every(Number.isFinite) ? pose : undefined;
}

function largestSkin(root: Object3D): Skeleton | undefined {
  let largest: Skeleton | undefined;
  root.traverse((node) => {
    const { skeleton } = node as SkinnedMesh;
    if (skeleton?.bones.length > (largest?.bones.length ?? 0)) largest = skeleton;
  });
  return largest;
}
