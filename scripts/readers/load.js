// Loads a glTF in Node.

import { readFile } from "node:fs/promises";
import * as THREE from "three";
import { MeshoptDecoder } from "three/addons/libs/meshopt_decoder.module.js";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

// The loader reports its progress through a data URI with this, which Node lacks.
globalThis.ProgressEvent ??= class extends globalThis.Event {};

/**
 * @param {string} file
 * @param {...(new (parser: object) => object)} plugins
 */
export async function loadGltf(file, ...plugins) {
  const loader = new GLTFLoader().setMeshoptDecoder(MeshoptDecoder);
  // Node has no image decoder, and no joint depends on one.
  loader.register((parser) => {
    parser.loadTextureImage = async () => new THREE.Texture();
    return { name: "no images" };
  });
  for (const Plugin of plugins) {
    loader.register((parser) => new Plugin(parser));
  }
  const gltf = await loader.parseAsync(new Uint8Array(await readFile(file)).buffer, "");
  const joints = await gltf.parser.getDependencies("node");
  // A mesh of several primitives is a group of meshes with the same weights.
  const meshes = joints.filter((_, node) => gltf.parser.json.nodes[node].mesh !== undefined);
  const faces = meshes.map((mesh) => (mesh.isMesh ? mesh : mesh.children[0]));
  return { gltf, root: gltf.scene, joints, faces: faces.filter((mesh) => mesh.morphTargetInfluences) };
}
