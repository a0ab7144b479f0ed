import { checkLength, checkPose, type Pose } from "./arrays.js";
import { type Bone, type Hints, restPoseOf, sendDraft } from "./draft.js";
import { answer, checked, readText, sendPose, wasm } from "./module.js";
import { BALLS, type Ball, ballIndex, JOINTS, type Joint, jointIndex } from "./names.js";

type Triple = [x: number, y: number, z: number];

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
    const [left, up, forward] = [0, 1, 2].map((axis) => triple(wasm.rig_axis(handle, axis)));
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
    return triple(wasm.rig_ball(this.handle, ballIndex(ball)));
  }

  /** Where every ball is in a pose: three numbers each, in the order of {@link BALLS}. */
  balls(pose: Pose, target: Float32Array = new Float32Array(3 * BALLS.length)): Float32Array {
    checkLength("the target", target, 3 * BALLS.length);
    this.#send(pose);
    target.set(answer(wasm.rig_balls(this.handle), target.length));
    return target;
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

function triple(address: number): Triple {
  const numbers = answer(address, 3);
  return [numbers[0], numbers[1], numbers[2]];
}
