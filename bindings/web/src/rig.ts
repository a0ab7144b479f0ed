import { checkLength, checkPose, type Pose, type Triple } from "./arrays.js";
import { type Bone, type Hints, restPoseOf, sendDraft } from "./draft.js";
import { answer, answeredTriple, checked, readText, sendPose, wasm } from "./module.js";
import { BALLS, type Ball, ballIndex, JOINTS, type Joint, jointIndex } from "./names.js";
import type { Capsule } from "./shapes.js";

const collected = new FinalizationRegistry(wasm.rig_free);

/**
 * What never changes about a character. All its puppets share it.
 *
 * Points and orientations are in scene space, which is the space that the root bones are in.
 */
export class Rig {
  /** @internal */
  readonly handle: number;
  readonly boneCount: number;
  /** The index of the bone that each joint turns, or `null` where the character has none. */
  readonly map: Readonly<Record<Joint, number | null>>;
  /** What was guessed or is absent, each as a sentence for the user. */
  readonly warnings: readonly string[];
  /** From the floor to the top of the head, standing. */
  readonly height: number;
  /** How far along the up axis the soles are, standing. */
  readonly floor: number;
  /** The standing character's own directions. */
  readonly axes: Readonly<Record<"left" | "up" | "forward", Readonly<Triple>>>;
  readonly #rest: Pose;

  /** Finds the humanoid in a skeleton, whatever its names, units and facing. Throws if there is none. */
  constructor(bones: readonly Bone[], hints: Hints = {}) {
    this.#rest = restPoseOf(bones);
    sendDraft(bones, this.#rest, hints);
    const handle = checked(wasm.draft_finish());
    collected.register(this, handle);
    this.handle = handle;
    this.warnings = readText().split("\n").filter(Boolean);
    this.boneCount = bones.length;
    this.height = wasm.rig_height(handle);
    this.floor = wasm.rig_floor(handle);
    const [left, up, forward] = [0, 1, 2].map((axis) => answeredTriple(wasm.rig_axis(handle, axis)));
    this.axes = { left, up, forward };
    const mapped = JOINTS.map((joint, index) => {
      const bone = wasm.rig_bone(handle, index);
      return [joint, bone < 0 ? null : bone];
    });
    this.map = Object.fromEntries(mapped);
  }

  /** A new array with every bone's rest transform. */
  restPose(): Pose {
    return this.#rest.slice();
  }

  /** Where a ball is in a pose. */
  ball(pose: Pose, ball: Ball): Triple {
    this.#send(pose);
    return answeredTriple(wasm.rig_ball(this.handle, ballIndex(ball)));
  }

  /** Where every ball is in a pose: three numbers each, in the order of {@link BALLS}. */
  balls(pose: Pose, target: Float32Array = new Float32Array(3 * BALLS.length)): Float32Array {
    checkLength("the target", target, 3 * BALLS.length);
    this.#send(pose);
    target.set(answer(wasm.rig_balls(this.handle), target.length));
    return target;
  }

  /** Where the capsules are in a pose. Every joint has one but the neck and the collars. */
  capsules(pose: Pose): Partial<Record<Joint, Capsule>> {
    this.#send(pose);
    const numbers = answer(wasm.rig_capsules(this.handle), 7 * JOINTS.length);
    const end = (at: number): Triple => [numbers[at], numbers[at + 1], numbers[at + 2]];
    const capsules: Partial<Record<Joint, Capsule>> = {};
    for (const [index, joint] of JOINTS.entries()) {
      const radius = numbers[7 * index + 6];
      if (radius >= 0) capsules[joint] = { ends: [end(7 * index), end(7 * index + 3)], radius };
    }
    return capsules;
  }

  /** The orientation of a joint's bone in a pose, as `turn` takes it. */
  orientation(pose: Pose, joint: Joint): [x: number, y: number, z: number, w: number] {
    this.#send(pose);
    const [x, y, z, w] = answer(wasm.rig_orientation(this.handle, jointIndex(joint)), 4);
    return [x, y, z, w];
  }

  #send(pose: Pose): void {
    checkPose("the pose", pose, this.boneCount);
    sendPose(pose, this.boneCount);
  }
}
