import { checkPose, type Pose, type Quat, quadruple, type Triple, triple, type Vec3 } from "./arrays.js";
import { answer, answeredTriple, checked, floats, reserve, sendPose, wasm } from "./module.js";
import { type Ball, ballIndex, JOINTS, type Joint, jointIndex } from "./names.js";
import { Puppet } from "./puppet.js";
import { type Shape, sendShapes } from "./shapes.js";
import { type Gusts, windNumbers } from "./wind.js";

/** Takes a puppet's scene space into the world. What is not given stays as it was, and at first changes nothing. */
export interface Place {
  translation?: Vec3;
  rotation?: Quat;
  /** Metres in one scene unit. */
  scale?: number;
}

/** What a ball is linked to. */
export type Anchor =
  /** Another actor's ball. In a clasp, what meets is the middle of each one's capsule. */
  | { kind: "ball" | "clasp"; actor: number; ball: Ball }
  /** `offset` is left, up and forward from the joint, in metres as on a body of 1.75 m. */
  | { kind: "body"; actor: number; joint: Joint; offset: Vec3 }
  /** `shape` is an index, and `offset` is from its centre, on its own axes. */
  | { kind: "shape"; shape: number; offset: Vec3 };

/** What a body did to a shape in the last step. The force is on the shape, in newtons. */
export interface Reaction {
  shape: number;
  joint: Joint;
  force: Triple;
  point: Triple;
}

const ORIGIN = { translation: [0, 0, 0], rotation: [0, 0, 0, 1], scale: 1 };

const collected = new FinalizationRegistry(wasm.stage_free);

/**
 * Puppets that meet each other and the world's shapes. The world is in metres and kilograms, with y up.
 *
 * It starts with a floor at 0, the Earth's gravity and no wind. An actor is named by the number that `add` returns.
 */
export class Stage {
  readonly #handle = wasm.stage_new();
  #puppets = new Map<number, Puppet>();

  constructor() {
    collected.register(this, this.#handle);
  }

  /** Advances every actor by `seconds`. */
  step(seconds: number): void {
    this.#withPuppets(() => checked(wasm.stage_step(this.#handle, seconds)));
  }

  /** Brings a puppet on, and returns its actor's number. Go on driving the puppet, but let the stage step it. */
  add(puppet: Puppet, place: Place = {}): number {
    if (!(puppet instanceof Puppet)) throw new TypeError("an actor is made from a Puppet");
    if ([...this.#puppets.values()].includes(puppet)) throw new Error("the puppet is on the stage already");
    sendPlace(place, ORIGIN);
    const actor = checked(wasm.stage_add(this.#handle, puppet.handle));
    this.#puppets.set(actor, puppet);
    return actor;
  }

  /** Takes an actor off, and ends its links. */
  remove(actor: number): void {
    const puppet = this.puppet(actor);
    const living = [...this.#puppets].filter(([, each]) => !each.freed);
    this.#withPuppets(() => {
      wasm.stage_remove(this.#handle, actor, puppet.freed ? -1 : puppet.handle);
      this.#puppets.delete(actor);
    }, living);
  }

  /** An actor's puppet. Its drives are in its scene space. The stage sets its floor, gravity, wind and acceleration. */
  puppet(actor: number): Puppet {
    const puppet = this.#puppets.get(actor);
    if (!puppet) throw new RangeError(`actor ${actor} is not on the stage`);
    return puppet;
  }

  /** Sets the floor's height. With `null` there is none. */
  setFloor(floor: number | null): void {
    checked(wasm.stage_set_floor(this.#handle, floor !== null, floor));
  }

  /** Sets the downward gravity, in metres a second squared. */
  setGravity(gravity: number): void {
    checked(wasm.stage_set_gravity(this.#handle, gravity));
  }

  /** As a puppet's, along the world's axes. */
  setWind(velocity: Vec3, gusts: Gusts = {}): void {
    checked(wasm.stage_set_wind(this.#handle, ...windNumbers(velocity, gusts)));
  }

  /** Replaces the shapes. The stage does not move them: give those that move again before each step, in one order. */
  setShapes(shapes: readonly Shape[]): void {
    sendShapes(shapes);
    this.#withPuppets(() => checked(wasm.stage_set_shapes(this.#handle)));
  }

  /** What the actors did to the shapes in the last step. */
  reactions(): Reaction[] {
    const address = wasm.stage_reactions(this.#handle);
    return Array.from({ length: answer(address, 1)[0] }, (_, index) => {
      const [shape, joint, a, b, c, x, y, z] = answer(address + 4 * (1 + 8 * index), 8);
      return { shape, joint: JOINTS[joint], force: [a, b, c], point: [x, y, z] };
    });
  }

  /** Joins an actor's ball to an anchor, and returns the link's number. They come together, and each pulls the other. */
  link(actor: number, ball: Ball, anchor: Anchor): number {
    const numbers = [...this.#find(actor), ballIndex(ball), ...this.#anchorNumbers(anchor)] as const;
    return this.#withPuppets(() => checked(wasm.stage_link(...numbers)));
  }

  /** Ends a link. Returns whether there was one. */
  unlink(link: number): boolean {
    return isIndex(link) && this.#withPuppets(() => wasm.stage_unlink(this.#handle, link) !== 0);
  }

  /** Sets an actor's base pose for the coming steps. At first it is the rest pose. */
  setBase(actor: number, base: Pose): void {
    const bones = this.puppet(actor).rig.boneCount;
    checkPose("the base pose", base, bones);
    sendPose(base, bones);
    checked(wasm.actor_set_base(this.#handle, actor, bones));
  }

  /** What the last step wrote, in the actor's scene space. */
  pose(actor: number, target: Pose = this.puppet(actor).rig.restPose()): Pose {
    checkPose("the target", target, this.puppet(actor).rig.boneCount);
    target.set(answer(wasm.actor_pose(this.#handle, actor), target.length));
    return target;
  }

  /** Where an actor's scene is. */
  place(actor: number): Required<Place> {
    const [x, y, z, a, b, c, d, scale] = answer(wasm.actor_place(...this.#find(actor)), 8);
    return { translation: [x, y, z], rotation: [a, b, c, d], scale };
  }

  /** Has an actor travel to a place in the next step. It feels the change of speed, and meets what is in the way. */
  moveTo(actor: number, place: Place): void {
    sendPlace(place, this.place(actor));
    checked(wasm.actor_move_to(this.#handle, actor));
  }

  /** Puts an actor in a place at once, with no jolt. */
  teleport(actor: number, place: Place): void {
    sendPlace(place, this.place(actor));
    checked(wasm.actor_teleport(this.#handle, actor));
  }

  /** Sets how much an actor feels of its place's changes of speed, from 0 to 1. At first it is 1. */
  setInertia(actor: number, share: number): void {
    checked(wasm.actor_set_inertia(...this.#find(actor), share));
  }

  /** Sets whether an actor and the others collide, as they do at first. */
  setSolid(actor: number, solid: boolean): void {
    wasm.actor_set_solid(...this.#find(actor), Boolean(solid));
  }

  /** Moves an actor's place under a body that has fallen away from it, and returns that move in the world. */
  takeTravel(actor: number): Triple {
    const take = () => answeredTriple(wasm.actor_take_travel(this.#handle, actor));
    return this.#withPuppets(take, [[actor, this.puppet(actor)]]);
  }

  /** Where the last step left an actor's ball, in the world. */
  ball(actor: number, ball: Ball): Triple {
    return answeredTriple(wasm.actor_ball(...this.#find(actor), ballIndex(ball)));
  }

  /** Where a point of the world is in an actor's scene space, as its puppet's drives want it. */
  toScene(actor: number, point: Vec3): Triple {
    return answeredTriple(wasm.actor_to_scene(...this.#find(actor), ...triple("the point", point)));
  }

  /** A new stage in the same state, with the same numbers and with puppets of its own. */
  clone(): Stage {
    return new Stage().copy(this);
  }

  /** Takes on the whole state of another stage. An actor that both have keeps its `Puppet` object. */
  copy(source: Stage): this {
    if (!(source instanceof Stage)) throw new TypeError("a stage can copy only another stage");
    if ([...source.#puppets.values()].some((puppet) => puppet.freed)) throw new Error("a puppet has been freed");
    const copies = [...source.#puppets].map(([actor, puppet]) => {
      const own = this.#puppets.get(actor);
      return [actor, own?.rig === puppet.rig && !own.freed ? own.copy(puppet) : puppet.clone()] as const;
    });
    this.#puppets = new Map(copies);
    wasm.stage_copy(this.#handle, source.#handle);
    return this;
  }

  #find(actor: number): [stage: number, actor: number] {
    this.puppet(actor);
    return [this.#handle, actor];
  }

  /** Runs an action with the puppets in the place of the stage's stand-ins. */
  #withPuppets<T>(action: () => T, puppets: Iterable<[number, Puppet]> = this.#puppets): T {
    const lent = Array.from(puppets, ([actor, { handle }]) => [actor, handle]);
    const exchange = () => {
      for (const [actor, handle] of lent)
        if (this.#puppets.has(actor)) wasm.stage_exchange(this.#handle, actor, handle);
    };
    exchange();
    try {
      return action();
    } finally {
      exchange();
    }
  }

  #anchorNumbers(anchor: Anchor): [kind: number, target: number, part: number, ...offset: Triple] {
    switch (anchor?.kind) {
      case "ball":
      case "clasp":
        return [anchor.kind === "ball" ? 0 : 1, this.#find(anchor.actor)[1], ballIndex(anchor.ball), 0, 0, 0];
      case "body":
        return [2, this.#find(anchor.actor)[1], jointIndex(anchor.joint), ...triple("the offset", anchor.offset)];
      case "shape":
        if (!isIndex(anchor.shape)) throw new RangeError(`there is no shape ${anchor.shape}`);
        return [3, anchor.shape, 0, ...triple("the offset", anchor.offset)];
      default:
        throw new RangeError("an anchor's kind must be ball, clasp, body or shape");
    }
  }
}

function isIndex(number: number): boolean {
  return number >>> 0 === number;
}

function sendPlace(place: Place, from: Required<Place>): void {
  if (!place || "length" in place) throw new TypeError("a place must be { translation, rotation, scale }");
  const { translation = from.translation, rotation = from.rotation, scale = from.scale } = place;
  const numbers = [...triple("the translation", translation), ...quadruple("the rotation", rotation), scale];
  const start = reserve(1);
  floats().set(numbers, start);
}
