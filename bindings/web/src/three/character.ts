import { Matrix4, type Object3D, Quaternion, type QuaternionLike, Vector3, type Vector3Like } from "three";
import { type Ball, type Hints, type Joint, type Pose, Puppet, Rig, stepCrowd } from "../index.js";
import { bonesOf, nodesBelow, readPose } from "./nodes.js";
import { Overlay } from "./overlay.js";
import { bindPose, skinWeights } from "./skin.js";

export interface CharacterOptions {
  /** For finding the humanoid. Up is the object's own +Y, and its meshes give the skin's hints, unless given here. */
  hints?: Hints;
  /** The rig of another copy of the same model, which saves finding the humanoid again. */
  rig?: Rig;
}

const matrix = new Matrix4();
const vector = new Vector3();
const scale = new Vector3();
const rotation = new Quaternion();
const facing = new Quaternion();

/**
 * A puppet on a loaded model. Its points, impulses and orientations are in world space, and a hold stays where it is
 * in the world while the object is moved, turned or scaled.
 */
export class Character {
  /** The model's root, such as `gltf.scene`. */
  readonly object: Object3D;
  /** The object for each of the rig's bones. */
  readonly nodes: readonly Object3D[];
  /** For tone and the settings. Its own drives are in the object's local space. */
  readonly puppet: Puppet;
  /** @internal */
  readonly base: Pose;
  /** @internal */
  readonly pose: Pose;
  /** @internal */
  disposed = false;
  readonly #overlay: Overlay;
  readonly #holds = new Map<Ball, { drive: "pull" | "pin"; point: Vector3 }>();
  readonly #turns = new Map<Joint, Quaternion>();

  /** Make it before a mixer has moved the bones: they are measured as they are. Throws if there is no humanoid. */
  constructor(object: Object3D, { hints, rig }: CharacterOptions = {}) {
    if (!object?.isObject3D) throw new TypeError("a character is made from an Object3D, such as gltf.scene");
    const nodes = nodesBelow(object);
    if (rig && rig.boneCount !== nodes.length) {
      throw new RangeError(`the rig has ${rig.boneCount} bones and this model ${nodes.length}; they must be copies`);
    }
    rig ??= new Rig(bonesOf(nodes), {
      up: [0, 1, 0],
      skinWeights: skinWeights(object, nodes),
      bindPose: bindPose(object, nodes),
      ...hints,
    });
    this.object = object;
    this.nodes = nodes;
    this.puppet = new Puppet(rig);
    this.base = rig.restPose();
    readPose(nodes, this.base);
    this.pose = this.base.slice();
    this.#overlay = new Overlay(nodes);
  }

  /** Lays the body's response over the bones. Call it once a frame, after the mixer and after moving the object. */
  update(seconds: number): void {
    this.prepare();
    this.puppet.step(seconds, this.base, this.pose);
    this.show();
  }

  /** Pulls a ball toward a point, until it is released. */
  pull(ball: Ball, point: Vector3Like): void {
    this.#hold("pull", ball, point);
  }

  /** Holds a ball at a point, more firmly than any pull. */
  pin(ball: Ball, point: Vector3Like): void {
    this.#hold("pin", ball, point);
  }

  /** Ends a pull or a pin. */
  release(ball: Ball): void {
    this.puppet.release(ball);
    this.#holds.delete(ball);
  }

  /** Turns a joint's bone toward an orientation. Start from what {@link orientation} gives. */
  turn(joint: Joint, orientation: QuaternionLike): void {
    const kept = new Quaternion().copy(orientation);
    this.#turn(joint, kept);
    this.#turns.set(joint, kept);
  }

  /** Ends a turn. */
  releaseTurn(joint: Joint): void {
    this.puppet.releaseTurn(joint);
    this.#turns.delete(joint);
  }

  /** Pushes a ball. The impulse is in newton-seconds, whatever the character's size: 25 is a firm push. */
  shove(ball: Ball, impulse: Vector3Like): void {
    const strength = vector.copy(impulse).length();
    this.puppet.shove(ball, vector.transformDirection(this.#toLocal()).multiplyScalar(strength).toArray());
  }

  /** Jumps to the clip's pose, and forgets the drives, the tone and what was posed. */
  reset(): void {
    this.puppet.reset();
    this.#holds.clear();
    this.#turns.clear();
    this.pose.set(this.base);
    this.#overlay.clear();
  }

  /** Where a ball is, as of the last update. */
  ball(ball: Ball, target: Vector3 = new Vector3()): Vector3 {
    return target.fromArray(this.puppet.rig.ball(this.pose, ball)).applyMatrix4(this.#toWorld());
  }

  /** The orientation of a joint's bone, as of the last update. */
  orientation(joint: Joint, target: Quaternion = new Quaternion()): Quaternion {
    return target.fromArray(this.puppet.rig.orientation(this.pose, joint)).premultiply(this.#facing());
  }

  /** Hands the bones back to three.js, and frees the puppet. */
  dispose(): void {
    this.#overlay.clear();
    this.puppet.free();
    this.disposed = true;
  }

  /** @internal Reads the base pose, and brings the drives to where the object is now. */
  prepare(): void {
    readPose(this.nodes, this.base);
    for (const [ball, { drive, point }] of this.#holds) this.puppet[drive](ball, this.#local(point));
    for (const [joint, orientation] of this.#turns) this.#turn(joint, orientation);
  }

  /** @internal */
  show(): void {
    this.#overlay.show(this.base, this.pose);
  }

  #hold(drive: "pull" | "pin", ball: Ball, point: Vector3Like): void {
    this.puppet[drive](ball, this.#local(point));
    this.#holds.set(ball, { drive, point: new Vector3().copy(point) });
  }

  #turn(joint: Joint, orientation: Quaternion): void {
    this.puppet.turn(joint, rotation.copy(orientation).premultiply(this.#facing().invert()).toArray());
  }

  #local(point: Vector3Like): number[] {
    // An object scaled to nothing has no inside to convert to. Its origin will do until it has a size again.
    const toLocal = this.#toLocal();
    return toLocal.elements[15] === 0 ? [0, 0, 0] : vector.copy(point).applyMatrix4(toLocal).toArray();
  }

  #toWorld(): Matrix4 {
    this.object.updateWorldMatrix(true, false);
    return this.object.matrixWorld;
  }

  #toLocal(): Matrix4 {
    return matrix.copy(this.#toWorld()).invert();
  }

  /** The object's rotation. A mirror is taken as a sign on all three axes, which commutes with every rotation. */
  #facing(): Quaternion {
    const toWorld = this.#toWorld();
    const sign = Math.sign(toWorld.determinant());
    if (sign === 0) return facing.identity();
    return facing.setFromRotationMatrix(matrix.extractRotation(toWorld).scale(scale.setScalar(sign))).normalize();
  }
}

/** Updates many characters at once, which is faster than one by one. It throws as `stepCrowd` does. */
export function updateCrowd(seconds: number, characters: readonly Character[]): void {
  for (const character of characters) character.prepare();
  try {
    stepCrowd(seconds, characters);
  } finally {
    for (const character of characters) character.show();
  }
}
