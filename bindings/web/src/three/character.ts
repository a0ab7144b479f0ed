import { type Object3D, Quaternion, type QuaternionLike, Vector3, type Vector3Like } from "three";
import { Puppet, Rig, Stage, stepCrowd } from "../index.js";
import { type Ball, FLOATS_PER_BONE, type Gusts, type Hints, type Joint } from "../types.js";
import { Avatar } from "./avatar.js";
import { bonesOf, nodesBelow } from "./nodes.js";
import type { Placement } from "./placement.js";
import { localShape, type Shape } from "./shapes.js";
import { skinHints } from "./skin.js";

export interface CharacterOptions {
  /** For finding the humanoid. Up is the object's own +Y, and its meshes give the skin's hints, unless given here. */
  hints?: Hints;
  /** The rig of another copy of the same model, which saves finding the humanoid again. */
  rig?: Rig;
}

type Lasting = Ball | `turn ${Joint}` | "floor" | "gravity" | "wind" | "acceleration";
type Drive = (into: Placement) => void;

/** It refuses the shapes that a puppet would, and before the next step. */
const checker = new Stage();
const travel = new Vector3();
const vector = new Vector3();

/**
 * A puppet on a loaded model. Its points, impulses and orientations are in world space, and a hold stays where it is
 * in the world while the object is moved, turned or scaled.
 */
export class Character extends Avatar {
  /** For tone, `setCollide`, `setBalance`, `isDown` and the other settings. Its own drives are in the object's local space. */
  readonly puppet: Puppet;
  readonly #lasting = new Map<Lasting, Drive>();
  #shapes: readonly Shape[] = [];

  /** Make it before a mixer has moved the bones: they are measured as they are. Throws if there is no humanoid. */
  constructor(object: Object3D, { hints, rig }: CharacterOptions = {}) {
    if (!object?.isObject3D) throw new TypeError("a character is made from an Object3D, such as gltf.scene");
    const nodes = nodesBelow(object);
    if (rig && rig.boneCount !== nodes.length) {
      throw new RangeError(`the rig has ${rig.boneCount} bones and this model ${nodes.length}; they must be copies`);
    }
    rig ??= new Rig(bonesOf(nodes), { up: [0, 1, 0], ...skinHints(object, nodes), ...hints });
    super(object, nodes, rig);
    this.puppet = new Puppet(rig);
  }

  /** Lays the body's response over the bones. Call it once a frame, after the mixer and after moving the object. */
  update(seconds: number): void {
    this.prepare(seconds);
    this.puppet.step(seconds, this.base, this.pose);
    this.show();
  }

  pull(ball: Ball, point: Vector3Like): void {
    this.#hold("pull", ball, point);
  }

  /** Holds a ball at a point, more firmly than any pull. */
  pin(ball: Ball, point: Vector3Like): void {
    this.#hold("pin", ball, point);
  }

  /** What a pull or a pin on a ball exerted in the last update, in newtons as on a body of 70 kg. */
  effort(ball: Ball, target: Vector3 = new Vector3()): Vector3 {
    return this.placement.follow().directionToWorld(target.fromArray(this.puppet.effort(ball)));
  }

  release(ball: Ball): void {
    this.puppet.release(ball);
    this.#lasting.delete(ball);
  }

  /** Turns a joint's bone toward an orientation. Start from what {@link orientation} gives. */
  turn(joint: Joint, orientation: QuaternionLike): void {
    const kept = new Quaternion().copy(orientation);
    this.#keep(`turn ${joint}`, (into) => this.puppet.turn(joint, into.orientation(kept)));
  }

  /** Ends a turn. */
  releaseTurn(joint: Joint): void {
    this.puppet.releaseTurn(joint);
    this.#lasting.delete(`turn ${joint}`);
  }

  shove(ball: Ball, impulse: Vector3Like): void {
    this.puppet.shove(ball, this.placement.follow().direction(impulse));
  }

  /** Adds a velocity to the whole body, in world units a second, and fells it. It gets up when it has lain still. */
  throw(velocity: Vector3Like): void {
    this.puppet.throw(this.placement.follow().vector(velocity));
  }

  /** Sets the floor's height in the world, or `null` for none. Until then the floor goes with the object. */
  setFloor(y: number | null): void {
    const { up } = this.rig.axes;
    this.#keep("floor", (into) => this.puppet.setFloor(y === null ? null : into.height(y, up)));
  }

  /** Sets gravity, in world units a second squared. Until then it is the Earth's, as on a body of 1.75 m. */
  setGravity(gravity: number): void {
    this.#keep("gravity", (into) => this.puppet.setGravity(into.length(gravity)));
  }

  /** Sets the wind. Its mean velocity is in metres a second, whatever the character's size: 20 is a gale. */
  setWind(velocity: Vector3Like, { gusts, seed }: Gusts = {}): void {
    const kept = new Vector3().copy(velocity);
    this.#keep("wind", (into) => this.puppet.setWind(into.direction(kept), { gusts, seed }));
  }

  /** Says how the object is accelerating, in world units a second squared. The body lurches the other way. */
  setAcceleration(acceleration: Vector3Like): void {
    const kept = new Vector3().copy(acceleration);
    this.#keep("acceleration", (into) => this.puppet.setAcceleration(into.vector(kept)));
  }

  /** Makes shapes solid. They are read again in each update, so one whose `centre` is a mesh's `position` follows it. */
  setShapes(shapes: readonly Shape[]): void {
    const into = this.placement.follow();
    checker.setShapes(shapes.map((shape) => localShape(shape, into)));
    this.#shapes = shapes;
  }

  /** Moves the object under a body that has fallen away from it, and returns that move. Nothing is seen to move. */
  takeTravel(target: Vector3 = new Vector3()): Vector3 {
    const { object, nodes, pose } = this;
    if (travel.fromArray(this.puppet.takeTravel()).lengthSq() === 0) return target.set(0, 0, 0);
    for (const [bone, node] of nodes.entries()) {
      const at = bone * FLOATS_PER_BONE;
      if (node.parent === object) vector.fromArray(pose, at).sub(travel).toArray(pose, at);
    }
    this.show();
    this.inWorld(travel.toArray(), target).sub(vector.setFromMatrixPosition(object.matrixWorld));
    object.position.add(travel.multiply(object.scale).applyQuaternion(object.quaternion));
    return target;
  }

  /** Jumps to the clip's pose, and forgets the drives, the tone, the wind and what was posed. */
  reset(): void {
    this.puppet.reset();
    for (const name of this.#lasting.keys()) if (name !== "floor" && name !== "gravity") this.#lasting.delete(name);
    this.pose.set(this.base);
    this.overlay.clear();
  }

  /** Hands the bones back to three.js, and frees the puppet. */
  override dispose(): void {
    super.dispose();
    this.puppet.free();
  }

  /** @internal Reads the base pose, and brings the drives to where the object is now. */
  prepare(seconds: number): void {
    this.readBase();
    if (this.#lasting.size === 0 && this.#shapes.length === 0) return;
    const into = this.placement.follow();
    for (const drive of this.#lasting.values()) drive(into);
    const shapes = this.#shapes.map((shape) => localShape(shape, into));
    if (shapes.length > 0) this.puppet.meet(seconds, this.pose, shapes);
  }

  /** Gives a drive now, and again in each update, for where the object then is. */
  #keep(name: Lasting, drive: Drive): void {
    drive(this.placement.follow());
    this.#lasting.set(name, drive);
  }

  #hold(drive: "pull" | "pin", ball: Ball, point: Vector3Like): void {
    const kept = new Vector3().copy(point);
    this.#keep(ball, (into) => this.puppet[drive](ball, into.point(kept)));
  }
}

/** Updates many characters at once, which is faster than one by one. It throws as `stepCrowd` does. */
export function updateCrowd(seconds: number, characters: readonly Character[]): void {
  for (const character of characters) character.prepare(seconds);
  try {
    stepCrowd(seconds, characters);
  } finally {
    for (const character of characters) character.show();
  }
}
