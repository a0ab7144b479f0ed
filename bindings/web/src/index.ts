export { CrowdError, type Member, stepCrowd } from "./crowd.js";
export { Puppet } from "./puppet.js";
export { Stage } from "./stage.js";
export type { Anchor, Ball, Bone, Capsule, Gusts, Hints, Joint, Mode, Place, Pose } from "./types.js";
export {
  BALLS,
  FLOATS_PER_BONE,
  JOINTS,
  type Quality,
  type Quat,
  type Reaction,
  type Shape,
  type Vec3,
} from "./types.js";
export { Rig } from "./wasm/solver.js";
