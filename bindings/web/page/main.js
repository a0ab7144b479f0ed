import { PuppetControls } from "spring-rig/three";
import { Vector3 } from "three";
import { markers, updateMarkers } from "./markers.js";
import { load, stand, unload } from "./model.js";
import { camera, canvas, renderer, scene, shapes } from "./stage.js";

const input = (/** @type {string} */ id) => /** @type {HTMLInputElement} */ (document.getElementById(id));
const [fileInput, tone, wind, plant, collide] = ["file", "tone", "wind", "plant", "collide"].map(input);
const clipList = /** @type {HTMLSelectElement} */ (document.getElementById("clip"));
const message = /** @type {HTMLElement} */ (document.getElementById("message"));

export const controls = new PuppetControls([], camera, canvas);
scene.add(markers);

/** @type {import("./model.js").Model | undefined} */
let model;
const home = new Vector3();
let lastTime = performance.now();

renderer.setAnimationLoop((time) => {
  const seconds = Math.max(0, time - lastTime) / 1000;
  lastTime = time;
  if (model) {
    model.mixer.update(seconds);
    model.character.update(seconds);
    model.character.takeTravel();
    updateMarkers(model.character, controls);
    canvas.style.cursor = controls.held ? "grabbing" : markers.visible && controls.hovered ? "grab" : "";
  }
  renderer.render(scene, camera);
});

function playClip() {
  model?.mixer.stopAllAction();
  const clip = model?.clips[clipList.selectedIndex - 1];
  if (clip) model?.mixer.clipAction(clip).play();
}

function applySettings() {
  model?.character.puppet.setTone("pelvis", tone.valueAsNumber);
  model?.character.puppet.setPlantFeet(plant.checked);
  model?.character.puppet.setCollide(collide.checked);
  model?.character.setWind({ x: wind.valueAsNumber, y: 0, z: 0 });
}

function reset() {
  model?.character.reset();
  model?.character.object.position.copy(home);
  applySettings();
}

let openings = 0;

/**
 * The character on stage stays if the file is refused. Of several that load at once, the last chosen wins.
 * @param {string} name
 * @param {Blob | Promise<Blob>} file
 */
async function open(name, file) {
  const opening = ++openings;
  message.textContent = `Opening ${name}…`;
  try {
    const opened = await load(await file);
    if (opening === openings) show(opened);
    else unload(opened);
  } catch (error) {
    if (opening === openings) message.textContent = `Cannot open ${name}: ${/** @type {Error} */ (error).message}`;
  }
}

/** @param {import("./model.js").Model} opened */
function show(opened) {
  if (model) unload(model);
  model = opened;
  const { character, mixer, clips } = opened;
  scene.add(character.object);
  controls.characters = [character];
  message.textContent = character.puppet.rig.warnings.join(" ");
  clipList.replaceChildren(new Option("None"), ...clips.map((clip) => new Option(clip.name)));
  const idle = clips.findIndex((clip) => /^idle(_loop)?$/i.test(clip.name));
  clipList.selectedIndex = Math.min(1 + Math.max(idle, 0), clips.length);
  playClip();
  mixer.update(0);
  stand(character);
  home.copy(character.object.position);
  character.setFloor(0);
  character.setShapes(shapes);
  applySettings();
}

/** @param {FileList | null | undefined} files */
function openFirst(files) {
  if (files?.length) open(files[0].name, files[0]);
}

clipList.addEventListener("change", playClip);
for (const setting of [tone, wind, plant, collide]) setting.addEventListener("input", applySettings);
input("throw").addEventListener("click", () => model?.character.throw({ x: 0, y: 2, z: -4.5 }));
input("reset").addEventListener("click", reset);
fileInput.addEventListener("change", () => openFirst(fileInput.files));
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  event.preventDefault();
  openFirst(event.dataTransfer?.files);
});

const mannequin = fetch("mannequin.glb").then((response) => {
  if (!response.ok) throw new Error(`the server answered ${response.status}; npm start writes it`);
  return response.blob();
});
open("mannequin.glb", mannequin);
