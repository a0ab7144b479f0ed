// Runs in the browser in place of the page's script: a solver-only character that plays a clip, and an orbiting camera.

import { Character, PuppetControls } from "spring-rig/three";
import * as THREE from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

const gltf = await new GLTFLoader().loadAsync("mannequin.glb");
const scene = new THREE.Scene().add(gltf.scene, new THREE.HemisphereLight(0xffffff, 0x6b6258, 3));
const character = new Character(gltf.scene);
const mixer = new THREE.AnimationMixer(gltf.scene);
mixer.clipAction(gltf.animations.filter(({ name }) => name === "Idle")[0]).play();

const renderer = new THREE.WebGLRenderer();
renderer.setSize(innerWidth, innerHeight);
document.body.append(renderer.domElement);
export const camera = new THREE.PerspectiveCamera(35, innerWidth / innerHeight);
camera.position.set(1.2, 1.4, 4.1);
const orbit = new OrbitControls(camera, renderer.domElement);
orbit.target.set(0, 0.95, 0);
orbit.update();
export const controls = new PuppetControls([], camera, renderer.domElement);
controls.characters = [character];

// Drawing is slow without a graphics card, so it is done only on request.
renderer.setAnimationLoop(() => {
  mixer.update(1 / 60);
  character.update(1 / 60);
  scene.updateMatrixWorld();
});

/** Where a joint's bone is in the world. */
export function inWorld(/** @type {import("spring-rig").Joint} */ joint) {
  const [{ nodes, puppet }] = controls.characters;
  return new THREE.Vector3().setFromMatrixPosition(nodes[puppet.rig.map[joint] ?? -1].matrixWorld).toArray();
}

/** Where it is in the window. */
export function onScreen(/** @type {import("spring-rig").Joint} */ joint) {
  camera.updateMatrixWorld();
  const { x, y } = new THREE.Vector3(...inWorld(joint)).project(camera);
  return [((1 + x) * innerWidth) / 2, ((1 - y) * innerHeight) / 2];
}

/** The share of the picture that has the colour of wood. */
export function wood() {
  renderer.render(scene, camera);
  const { width, height } = renderer.domElement;
  const pixels = new Uint8Array(4 * width * height);
  const gl = renderer.getContext();
  gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
  return pixels.filter((red, at) => at % 4 === 0 && red > pixels[at + 2] + 30).length / (width * height);
}
