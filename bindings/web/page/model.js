// Makes a character from the bytes of a .glb file, and stands it on the stage.

import { Character } from "spring-rig/three";
import * as THREE from "three";
import { MeshoptDecoder } from "three/addons/libs/meshopt_decoder.module.js";
import { DRACOLoader } from "three/addons/loaders/DRACOLoader.js";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

const HEIGHT = 1.8;
const MOST_MEBIBYTES = 512;

/** @typedef {{ character: Character, mixer: THREE.AnimationMixer, clips: THREE.AnimationClip[] }} Model */

/**
 * @param {Blob} file
 * @returns {Promise<Model>}
 */
export async function load(file) {
  if (file.size > MOST_MEBIBYTES * 2 ** 20) throw new Error(`it is larger than ${MOST_MEBIBYTES} MiB`);
  if ((await file.slice(0, 4).text()) !== "glTF") throw new Error("it is not a binary glTF file (.glb or .vrm)");
  const gltf = await loader.parseAsync(await file.arrayBuffer(), "");
  const character = new Character(gltf.scene);
  return { character, mixer: new THREE.AnimationMixer(gltf.scene), clips: gltf.animations };
}

// A dropped file is not to make the page fetch anything.
const ownParts = new THREE.LoadingManager().setURLModifier((url) => {
  if (/^(blob|data):/.test(url)) return url;
  throw new Error(`it needs another file, ${url}`);
});
const loader = new GLTFLoader(ownParts).setMeshoptDecoder(MeshoptDecoder).setDRACOLoader(new DRACOLoader());

/**
 * Whatever its units and facing, it gets a person's height, faces +Z and stands on the floor, as it is posed now.
 * @param {Character} character
 */
export function stand(character) {
  const { object, puppet } = character;
  const { height, floor, axes } = puppet.rig;
  character.update(0);
  object.updateMatrixWorld();
  const box = new THREE.Box3().setFromObject(object, true);
  const [soles, top] = box.isEmpty() ? [floor, floor + height] : [box.min.y, box.max.y];
  // A clip may begin in a crouch.
  object.scale.setScalar(HEIGHT / Math.max(top - soles, 0.9 * height));
  object.rotation.y = -Math.atan2(axes.forward[0], axes.forward[2]);
  const pelvis = character.ball("pelvis");
  object.position.set(-pelvis.x, -soles * object.scale.y, -pelvis.z);
  let meshes = 0;
  object.traverse((node) => {
    if (!(node instanceof THREE.Mesh)) return;
    meshes++;
    // A skinned mesh's bounds are those of one pose.
    Object.assign(node, { castShadow: true, frustumCulled: false });
  });
  if (meshes === 0) object.add(sticks(character));
}

/**
 * Something to see of a file that has only a skeleton.
 * @param {Character} character
 */
function sticks({ object, nodes }) {
  for (const node of nodes) Object.assign(node, { isBone: true });
  const helper = new THREE.SkeletonHelper(object);
  // It takes the object's world matrix as its own, which is right only outside the object.
  helper.matrix = new THREE.Matrix4();
  return helper;
}

/** @param {Model} model */
export function unload({ character }) {
  character.dispose();
  character.object.removeFromParent();
  character.object.traverse((node) => {
    if (!(node instanceof THREE.Mesh || node instanceof THREE.Line)) return;
    node.geometry.dispose();
    if (node instanceof THREE.SkinnedMesh) node.skeleton.dispose();
    for (const material of [node.material].flat()) {
      for (const value of Object.values(material)) if (value instanceof THREE.Texture) value.dispose();
      material.dispose();
    }
  });
}
