import { Cast, PuppetControls } from "spring-rig/three/world";
import * as THREE from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

const file = new URLSearchParams(location.search).get("model") ?? "mannequin.glb";
export const gltf = await new GLTFLoader().loadAsync(file);
const cast = new Cast();
export const ada = await cast.add(gltf);
ada.stand({ height: 1.75 });
ada.apply({ autonomy: ["breath", "blink", "shift"] });
export const scene = new THREE.Scene().add(gltf.scene, new THREE.HemisphereLight(0xffffff, 0x6b6258, 3));
export const camera = new THREE.PerspectiveCamera(35, innerWidth / innerHeight);
camera.position.set(0, 1.2, 2.8);
export const renderer = new THREE.WebGLRenderer({ antialias: true, alpha: true });
renderer.setSize(innerWidth, innerHeight);
new PuppetControls([ada], camera, document.body.appendChild(renderer.domElement));
const [caster, input, timer] = [new THREE.Raycaster(), document.getElementsByTagName("input")[0], new THREE.Timer()];
addEventListener("pointermove", ({ x, y }) => {
  caster.setFromCamera(new THREE.Vector2((2 * x) / innerWidth - 1, 1 - (2 * y) / innerHeight), camera);
  ada.look(caster.ray.at(1.8, new THREE.Vector3()));
});
input.addEventListener("change", () => {
  ada.apply({ say: input.value });
  input.value = "";
});
renderer.setAnimationLoop((time) => {
  cast.update(Math.max(0, timer.update(time).getDelta()));
  renderer.render(scene, camera);
});
