export { FLOATS_PER_BONE, type Pose, type Quat, type Vec3 } from "./arrays.js";
export { CrowdError, type Member, stepCrowd } from "./crowd.js";
export type { Bone, Hints } from "./draft.js";
export { BALLS, type Ball, JOINTS, type Joint, type Mode, type Quality } from "./names.js";
export { Puppet } from "./puppet.js";
export { Rig } from "./rig.js";
export type { Capsule, Shape } from "./shapes.js";
export { type Anchor, type Place, type Reaction, Stage } from "./stage.js";
export type { Gusts } from "./wind.js";
