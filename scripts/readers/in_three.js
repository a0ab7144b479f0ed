// Plays files in three.js, and saves where it puts each joint. The argument is a list of jobs; see readings.py.

import { readFile, writeFile } from "node:fs/promises";
import process from "node:process";
import { VRMLoaderPlugin } from "@pixiv/three-vrm";
import { VRMAnimationLoaderPlugin, VRMLookAtQuaternionProxy, createVRMAnimationClip } from "@pixiv/three-vrm-animation";
import * as THREE from "three";
import { BVHLoader } from "three/addons/loaders/BVHLoader.js";
import { loadGltf } from "./load.js";

/**
 * @typedef {{file: string, fps: number, frames: number, avatar: string | null, result: string}} Job
 * @typedef {object} Stage
 * @property {THREE.Object3D} root
 * @property {THREE.AnimationClip} clip
 * @property {THREE.Object3D[]} joints
 * @property {THREE.Mesh[]} faces
 * @property {() => void} [update]
 */

/**
 * @param {Job} job
 * @returns {Promise<Stage>}
 */
async function stage({ file, avatar }) {
  if (file.endsWith(".bvh")) {
    const { skeleton, clip } = new BVHLoader().parse(await readFile(file, "utf8"));
    const joints = skeleton.bones.filter((bone) => bone.name !== "ENDSITE");
    return { root: skeleton.bones[0], clip, joints, faces: [] };
  }
  if (avatar === null) {
    const loaded = await loadGltf(file);
    return { ...loaded, clip: loaded.gltf.animations.at(-1) };
  }
  const loaded = await loadGltf(avatar, VRMLoaderPlugin);
  const { vrm } = loaded.gltf.userData;
  if (vrm.lookAt) {
    vrm.scene.add(Object.assign(new VRMLookAtQuaternionProxy(vrm.lookAt), { name: "gaze" }));
  }
  const [animation] = (await loadGltf(file, VRMAnimationLoaderPlugin)).gltf.userData.vrmAnimations;
  const update = () => {
    vrm.humanoid.update();
    vrm.expressionManager?.update();
  };
  return { ...loaded, clip: createVRMAnimationClip(animation, vrm), update };
}

/** @param {Job} job */
async function play(job) {
  const { root, clip, joints, faces, update } = await stage(job);
  const mixer = new THREE.AnimationMixer(root);
  const action = mixer.clipAction(clip).play();
  const [positions, weights] = [[], []];
  for (let frame = 0; frame < job.frames; frame++) {
    action.time = frame / job.fps;
    mixer.update(0);
    update?.();
    positions.push(joints.map((joint) => joint.getWorldPosition(new THREE.Vector3()).toArray()));
    weights.push(faces.flatMap((face) => face.morphTargetInfluences));
  }
  return { names: joints.map((joint) => joint.name), positions, weights };
}

for (const job of JSON.parse(await readFile(process.argv[2], "utf8"))) {
  const result = await play(job).catch((error) => ({ error: String(error) }));
  await writeFile(job.result, JSON.stringify(result));
}
