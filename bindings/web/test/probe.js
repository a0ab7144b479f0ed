// Runs in the page, and reads what it shows.

import * as THREE from "three";
import { controls } from "../page/main.js";
import { camera, renderer, scene } from "../page/stage.js";

const render = renderer.render.bind(renderer);
// Drawing is slow without a graphics card, so it is done only on request.
renderer.render = () => scene.updateMatrixWorld();

export { camera, controls };

export function draw() {
  render(scene, camera);
}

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
  draw();
  const { width, height } = renderer.domElement;
  const pixels = new Uint8Array(4 * width * height);
  const gl = renderer.getContext();
  gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
  return pixels.filter((red, at) => at % 4 === 0 && red > pixels[at + 2] + 30).length / (width * height);
}
