// Checks a skeleton and its hints, and hands them to the module.

import { checkLength, checkPose, FLOATS_PER_BONE, type Pose, type Quat, type Vec3 } from "./arrays.js";
import { sendPose, sendText, wasm } from "./module.js";
import { type Joint, jointIndex } from "./names.js";

/** One node of your skeleton, with its local transform at rest. */
export interface Bone {
  name?: string;
  /** An index into the same list, before or after this bone. A root has none, `null` or -1. */
  parent?: number | null;
  translation?: Vec3;
  rotation?: Quat;
  scale?: Vec3;
}

/** What you know beyond the bare skeleton. */
export interface Hints {
  /** Joints whose bones are known, by name or index. `null` says that the character lacks an optional joint. */
  fixed?: Partial<Record<Joint, string | number | null>>;
  /** For each bone, how much skin it moves. Tells bones from controls. */
  skinWeights?: ArrayLike<number>;
  /** The pose in which the skin was bound, for a character that does not stand at rest. */
  bindPose?: Pose;
  /** Poses from its clips, to the same end. A hundred are plenty. */
  frames?: readonly Pose[];
  /** The scene's up. Left out, it is inferred. */
  up?: Vec3;
  /** Whether the scene's axes are left-handed, as Babylon.js's are by default. */
  leftHanded?: boolean;
}

const MOST_BONES = 65_536;
const LONGEST_NAME = 1024;
/** In all the frames of the hints together. */
const MOST_TRANSFORMS = 1_000_000;

export function restPoseOf(bones: readonly Bone[]): Pose {
  if (!Array.isArray(bones)) throw new TypeError("the skeleton must be an array of bones");
  if (bones.length > MOST_BONES) throw new RangeError(`there are ${bones.length} bones; the most is ${MOST_BONES}`);
  const pose = new Float32Array(bones.length * FLOATS_PER_BONE);
  for (const [bone, { translation = [0, 0, 0], rotation = [0, 0, 0, 1], scale = [1, 1, 1] }] of bones.entries()) {
    checkLength(`the translation of bone ${bone}`, translation, 3);
    checkLength(`the rotation of bone ${bone}`, rotation, 4);
    checkLength(`the scale of bone ${bone}`, scale, 3);
    pose.set(translation, bone * FLOATS_PER_BONE);
    pose.set(rotation, bone * FLOATS_PER_BONE + 3);
    pose.set(scale, bone * FLOATS_PER_BONE + 7);
  }
  return pose;
}

export function sendDraft(bones: readonly Bone[], rest: Pose, hints: Hints): void {
  wasm.draft_begin(Boolean(hints.leftHanded));
  for (const [bone, { name = "", parent }] of bones.entries()) {
    if (name.length > LONGEST_NAME) throw new RangeError(`bone ${bone} has a name of over ${LONGEST_NAME} characters`);
    sendText(name);
    sendPose(rest.subarray(bone * FLOATS_PER_BONE, (bone + 1) * FLOATS_PER_BONE), 1);
    wasm.draft_bone(index(`the parent of bone ${bone}`, parent));
  }
  for (const [joint, bone] of Object.entries(hints.fixed ?? {})) {
    if (bone === undefined) continue;
    const found = typeof bone === "string" ? named(bones, joint, bone) : index(`the bone of ${joint}`, bone);
    wasm.draft_fix(jointIndex(joint as Joint), found);
  }
  sendMeasures(bones.length, hints);
}

function sendMeasures(bones: number, { skinWeights, bindPose, frames = [], up }: Hints): void {
  if (skinWeights) {
    checkLength("skinWeights", skinWeights, bones);
    for (const weight of Array.from(skinWeights)) wasm.draft_skin_weight(weight);
  }
  if (bindPose) {
    checkPose("bindPose", bindPose, bones);
    sendPose(bindPose, bones);
    wasm.draft_bind_pose();
  }
  if (frames.length * bones > MOST_TRANSFORMS) {
    throw new RangeError(`the frames hold over ${MOST_TRANSFORMS} transforms; a hundred frames are plenty`);
  }
  for (const [place, frame] of frames.entries()) {
    checkPose(`frame ${place}`, frame, bones);
    sendPose(frame, bones);
    wasm.draft_frame();
  }
  if (up) {
    checkLength("up", up, 3);
    wasm.draft_up(up[0], up[1], up[2]);
  }
}

/** WebAssembly would silently round or wrap any other number. */
function index(what: string, bone: number | null | undefined): number {
  if (bone === null || bone === undefined) return -1;
  if (bone !== (bone | 0) || bone < -1) throw new RangeError(`${what} must be an index or null, not ${bone}`);
  return bone;
}

function named(bones: readonly Bone[], joint: string, name: string): number {
  const matches = bones.flatMap((bone, place) => (bone.name === name ? [place] : []));
  if (matches.length !== 1) throw new RangeError(`${joint} is given "${name}", which names ${matches.length} bones`);
  return matches[0];
}
