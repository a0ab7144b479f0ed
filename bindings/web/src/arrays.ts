// The shapes in which numbers pass, and their checks.

/** `[x, y, z]`, in an array or a typed array. */
export type Vec3 = ArrayLike<number>;
/** A quaternion, `[x, y, z, w]`. */
export type Quat = ArrayLike<number>;
/** Each bone's local transform, in the skeleton's order: translation, rotation (`xyzw`) and scale. */
export type Pose = Float32Array;

/** How many numbers of a {@link Pose} belong to one bone. */
export const FLOATS_PER_BONE = 10;

export function checkLength(what: string, numbers: ArrayLike<number>, length: number): void {
  if (numbers?.length !== length) throw new TypeError(`${what} must be an array of ${length} numbers`);
}

export function checkPose(what: string, pose: Pose, bones: number): void {
  if (!ArrayBuffer.isView(pose) || pose[Symbol.toStringTag] !== "Float32Array") {
    throw new TypeError(`${what} must be a Float32Array, such as rig.restPose() makes`);
  }
  const length = bones * FLOATS_PER_BONE;
  if (pose.length !== length) {
    throw new RangeError(`${what} has ${pose.length} numbers, but the skeleton's ${bones} bones need ${length}`);
  }
}
