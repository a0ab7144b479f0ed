export { CrowdError, type Member, stepCrowd } from "./crowd.js";
export { Puppet } from "./puppet.js";
export { Stage } from "./stage.js";
export * from "./types.js";
export { Rig } from "./wasm/solver.js";
