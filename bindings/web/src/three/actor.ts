import { type Object3D, Vector3, type Vector3Like } from "three";
import type { Action, Ball, Humanoid, Mark, Status, World } from "../world.js";
import { Avatar } from "./avatar.js";
import { Morphs } from "./morphs.js";

const vector = new Vector3();

/** A whole character on a loaded model. `Cast.add` makes one. It goes where its object goes. */
export class Actor extends Avatar {
  /** Its number in the cast's world. */
  readonly id: number;
  readonly humanoid: Humanoid;
  readonly #world: World;
  readonly #morphs: Morphs;
  #hasBeenShown = false;

  /** @internal */
  constructor(world: World, humanoid: Humanoid, object: Object3D, nodes: readonly Object3D[]) {
    super(object, nodes, humanoid.rig);
    this.humanoid = humanoid;
    this.#world = world;
    this.#morphs = new Morphs(nodes, humanoid.weights);
    this.id = world.add(humanoid, this.placement.follow().place());
  }

  /** Does any action of a script, such as `{ say: "Hello!" }`. A point may be a `Vector3`. */
  apply(action: Action): void {
    this.#placed().apply(this.id, action);
  }

  /** Faces a point, until `{ stop: "looking" }`. */
  look({ x, y, z }: Vector3Like): void {
    this.#placed().look(this.id, [x, y, z]);
  }

  /** Speaks a stream of mono samples, `rate` to a second, in pieces of any size. It plays no sound. */
  hear(samples: Float32Array, rate: number): void {
    this.#world.hear(this.id, samples, rate);
  }

  pull(ball: Ball, { x, y, z }: Vector3Like): void {
    this.#placed().drag(this.id, ball, [x, y, z]);
  }

  release(ball: Ball): void {
    this.apply({ let_go: ball, of: "drag" });
  }

  shove(ball: Ball, impulse: Vector3Like): void {
    const { left, up, forward } = this.rig.axes;
    vector.fromArray(this.placement.follow().direction(impulse));
    this.apply({ shove: ball, impulse: [left, up, forward].map(([x, y, z]) => vector.dot({ x, y, z })) });
  }

  /** Puts the object on a mark, with no jolt, whatever the model's units and axes. On no mark it faces +Z at the origin. */
  stand(mark?: Mark): void {
    this.#world.teleport(this.id, this.humanoid.place(mark));
    this.followWorld();
  }

  /** Moves the object under a body that has walked or fallen away from it, and returns that move. Nothing is seen to move. */
  takeTravel(target: Vector3 = new Vector3()): Vector3 {
    if (target.fromArray(this.#world.takeTravel(this.id)).lengthSq() === 0) return target;
    this.followWorld();
    this.show();
    return target;
  }

  /** What its body is doing, where, and which way round. */
  status(): Status {
    return this.#placed().status(this.id);
  }

  /** Hands the bones and the face back to three.js, and leaves the cast. */
  override dispose(): void {
    this.#morphs.clear();
    super.dispose();
    this.#world.remove(this.id);
  }

  /** @internal Gives the world the base pose, and where the object is now. */
  prepare(): void {
    this.readBase();
    this.#placed().setBase(this.id, this.base, this.#morphs.readBase());
    if (this.#hasBeenShown) this.#world.moveTo(this.id, this.placement.follow().place());
  }

  /** @internal */
  override show(): void {
    this.#hasBeenShown = true;
    this.#world.pose(this.id, this.pose);
    super.show();
    this.#morphs.show(this.#world.weights(this.id));
  }

  /** @internal Puts the object where the world has the character. */
  followWorld(): void {
    this.placement.put(this.#world.place(this.id));
  }

  /** Until its first frame, it is wherever its object has been put, and has not travelled there. */
  #placed(): World {
    if (!this.#hasBeenShown) this.#world.teleport(this.id, this.placement.follow().place());
    return this.#world;
  }
}
