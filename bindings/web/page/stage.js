// The renderer, the camera, the light, the floor and a wall.

import * as THREE from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";

export const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));
export const renderer = new THREE.WebGLRenderer({ canvas, antialias: true });
renderer.shadowMap.enabled = true;

export const scene = new THREE.Scene();
scene.background = new THREE.Color(0x2b2f36);
scene.add(new THREE.HemisphereLight(0xffffff, 0x6b6258, 1.7));

const sun = new THREE.DirectionalLight(0xfff2e0, 2);
sun.position.set(2, 4, 3);
sun.castShadow = true;
sun.shadow.normalBias = 0.02;
sun.shadow.mapSize.setScalar(1024);
Object.assign(sun.shadow.camera, { left: -2.5, right: 2.5, top: 2.5, bottom: -2.5, far: 10 });
scene.add(sun);

const floor = new THREE.Mesh(new THREE.CircleGeometry(2.5, 64), new THREE.MeshLambertMaterial({ color: 0x474d57 }));
floor.rotation.x = -Math.PI / 2;
floor.receiveShadow = true;
scene.add(floor);

const wall = new THREE.Mesh(new THREE.BoxGeometry(2.6, 2, 0.2), new THREE.MeshLambertMaterial({ color: 0x6f7a8c }));
wall.position.set(0, 1, -1.8);
wall.receiveShadow = true;
scene.add(wall);

/** @type {import("spring-rig/three").Shape[]} */
export const shapes = [{ form: "cuboid", centre: wall.position, halfSize: new THREE.Vector3(1.3, 1, 0.1) }];

export const camera = new THREE.PerspectiveCamera(35, 1, 0.05, 100);
camera.position.set(1.2, 1.4, 4.1);
const orbit = new OrbitControls(camera, canvas);
orbit.target.set(0, 0.95, 0);
orbit.update();

function resize() {
  renderer.setPixelRatio(devicePixelRatio);
  renderer.setSize(innerWidth, innerHeight, false);
  camera.aspect = innerWidth / innerHeight;
  camera.updateProjectionMatrix();
}
addEventListener("resize", resize);
resize();
