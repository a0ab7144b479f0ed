export type { Actor } from "./actor.js";
export { type ActorOptions, Cast } from "./cast.js";
export { PuppetControls } from "./controls.js";
export type { Shape } from "./shapes.js";
