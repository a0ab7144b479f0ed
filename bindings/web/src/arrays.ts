// The shapes in which numbers pass, and their checks.

/** `[x, y, z]`, in an array or a typed array. */
export type Vec3 = ArrayLike<number>;
export type Triple = [x: number, y: number, z: number];
/** A quaternion, `[x, y, z, w]`. */
export type Quat = ArrayLike<number>;
/** Each bone's local transform, in the skeleton's order: translation, rotation (`xyzw`) and scale. */
export type Pose = Float32Array;

/** How many numbers of a {@link Pose} belong to one bone. */
export const FLOATS_PER_BONE = 10;

export function checkLength(what: string, numbers: ArrayLike<number>, length: number): void {
  if (numbers?.length !== length) throw new TypeError(`${what} must be an array of ${length} numbers`);
}

export function triple(what: string, numbers: Vec3): Triple {
  checkLength(what, numbers, 3);
  return [numbers[0], numbers[1], numbers[2]];
}

export function quadruple(what: string, numbers: Quat): [x: number, y: number, z: number, w: number] {
  checkLength(what, numbers, 4);
  return [numbers[0], numbers[1], numbers[2], numbers[3]];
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
