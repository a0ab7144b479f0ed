// Plays a glTF's last clip at 60 frames a second, and prints each node's matrix in each.
// The arguments are the file, the number of frames, and `plain` or `vrm`: whether three-vrm moves the spring bones and
// constraints, whatever keys the clip has for them.

import process from "node:process";
import { VRMNodeConstraintLoaderPlugin, VRMSpringBoneLoaderPlugin } from "@pixiv/three-vrm";
import * as THREE from "three";
import { loadGltf } from "./load.js";

const TICK = 1 / 60;
/** Ticks for which the springs hang in the first pose, as ours do. */
const SETTLING = 120;

const [file, frames, player] = process.argv.slice(2);
const plugins = player === "vrm" ? [VRMSpringBoneLoaderPlugin, VRMNodeConstraintLoaderPlugin] : [];
const { gltf, root, joints } = await loadGltf(file, ...plugins);
const { vrmSpringBoneManager: springs, vrmNodeConstraintManager: constraints } = gltf.userData;
const swung = new Set([...(springs?.joints ?? [])].map((joint) => `${joint.bone.name}.quaternion`));
const clip = gltf.animations.at(-1);
clip.tracks = clip.tracks.filter((track) => !swung.has(track.name));
const mixer = new THREE.AnimationMixer(root);
const action = mixer.clipAction(clip).play();

const matrices = [];
for (let frame = 1 - SETTLING; frame < Number(frames); frame++) {
  action.time = Math.min(Math.max(frame, 0) * TICK, clip.duration - 1e-6);
  mixer.update(0);
  constraints?.update();
  // Or three-vrm measures each bone from its new root to the last frame's tip.
  root.updateMatrixWorld(true);
  if (frame === 1 - SETTLING) {
    springs?.reset();
    root.updateMatrixWorld(true);
  }
  springs?.update(TICK);
  root.updateMatrixWorld(true);
  if (frame >= 0) {
    matrices.push(joints.map((joint) => joint.matrixWorld.toArray()));
  }
}
process.stdout.write(JSON.stringify(matrices));
