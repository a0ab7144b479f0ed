export { Character, type CharacterOptions, updateCrowd } from "./character.js";
export { PuppetControls } from "./controls.js";
export type { Shape } from "./shapes.js";
