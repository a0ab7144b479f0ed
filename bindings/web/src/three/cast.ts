import { Object3D } from "three";
import type { GLTF } from "three/addons/loaders/GLTFLoader.js";
import { type Hints, Humanoid, type Script, World } from "../world.js";
import { Actor } from "./actor.js";
import { glbOf } from "./glb.js";
import { Placement } from "./placement.js";
import { localShape, type Shape } from "./shapes.js";

/** Seconds. A longer frame is a stall, such as a hidden tab's, and the rest of it is dropped. */
const LONGEST_FRAME = 0.1;

export interface ActorOptions {
  /** What `who` calls it. */
  name?: string;
  /** Joints whose bones are known, by a node's name or index. They come before a VRM's own map. */
  fixed?: Hints["fixed"];
}

/** Loaded models that act in one world, which is three.js's world space, in metres. */
export class Cast {
  readonly world = new World();
  readonly #space = new Placement(new Object3D());
  #actors: Actor[] = [];
  #shapes: readonly Shape[] = [];

  /** Those that have not been disposed of, in the order in which they were added. */
  get actors(): readonly Actor[] {
    if (this.#actors.some((actor) => actor.disposed)) this.#actors = this.#actors.filter((actor) => !actor.disposed);
    return this.#actors;
  }

  /** Brings on what `GLTFLoader` has loaded. Rejects if there is no humanoid in it. */
  async add(gltf: GLTF, { name, fixed }: ActorOptions = {}): Promise<Actor> {
    if (!gltf?.parser) throw new TypeError("an actor is made from the whole of what GLTFLoader gives");
    const [glb, nodes] = await Promise.all([glbOf(gltf), gltf.parser.getDependencies("node")]);
    if (this.actors.some((actor) => actor.object === gltf.scene)) {
      throw new Error("the model is in the cast already; load it once for each actor");
    }
    const actor = new Actor(this.world, new Humanoid(glb, fixed), gltf.scene, nodes);
    if (name !== undefined) this.world.setName(actor.id, name);
    this.#actors.push(actor);
    return actor;
  }

  /** Starts a script, with an actor for each of its roles. Their objects are put on its marks, unless `inPlace`. */
  play(script: Script, actors: readonly Actor[] = this.actors, inPlace = false): void {
    if (!actors.every((actor) => this.actors.includes(actor))) throw new Error("an actor is not in this cast");
    for (const actor of actors) actor.prepare();
    const ids = actors.map((actor) => actor.id);
    this.world.play(script, ids, inPlace);
    if (!inPlace) for (const actor of actors) actor.followWorld();
  }

  /** Makes shapes solid. They are read again in each update, so one whose `centre` is a mesh's `position` follows it. */
  setShapes(shapes: readonly Shape[]): void {
    this.world.setShapes(shapes.map((shape) => localShape(shape, this.#space)));
    this.#shapes = shapes;
  }

  /** Steps everybody, and shows bones and faces. Call it once a frame, after the mixers and after moving the objects. */
  update(seconds: number): void {
    if (this.#shapes.length > 0) this.setShapes(this.#shapes);
    try {
      for (const actor of this.actors) actor.prepare();
      this.world.step(Math.min(seconds, LONGEST_FRAME));
    } finally {
      for (const actor of this.actors) actor.show();
    }
  }
}
