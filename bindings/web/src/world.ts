export * from "./types.js";
export { Humanoid, type Rig, World } from "./wasm/world.js";
