import { checkLength, checkPose, type Pose, type Quat, type Triple, triple, type Vec3 } from "./arrays.js";
import { answeredTriple, checked, floats, reserve, sendPose, wasm } from "./module.js";
import {
  type Ball,
  ballIndex,
  type Joint,
  jointIndex,
  type Mode,
  modeIndex,
  type Quality,
  qualityIndex,
} from "./names.js";
import { Rig } from "./rig.js";
import { type Shape, sendShapes } from "./shapes.js";
import { type Gusts, windNumbers } from "./wind.js";

const collected = new FinalizationRegistry(wasm.puppet_free);

/**
 * One body's state. It starts on its base pose, in live mode, with its feet planted.
 *
 * A drive lasts until it is released, and acts in each step. A call that throws leaves the puppet as it was.
 */
export class Puppet {
  readonly rig: Rig;
  /** @internal The last crowd step that it was listed in. */
  lastCrowd = 0;
  #handle: number | null;

  constructor(rig: Rig) {
    if (!(rig instanceof Rig)) throw new TypeError("a puppet is made from a Rig");
    this.rig = rig;
    this.#handle = checked(wasm.puppet_new(rig.handle));
    collected.register(this, this.#handle, this);
  }

  /** @internal */
  get freed(): boolean {
    return this.#handle === null;
  }

  /** @internal */
  get handle(): number {
    if (this.#handle === null) throw new Error("the puppet has been freed");
    return this.#handle;
  }

  /**
   * Advances by `seconds`, and writes `base` with the body's response laid over it to `pose`.
   * While nothing has disturbed the body, `pose` is `base` bit for bit.
   */
  step(seconds: number, base: Pose, pose: Pose): void {
    const bones = this.rig.boneCount;
    checkPose("the base pose", base, bones);
    checkPose("the output", pose, bones);
    const start = reserve(2 * bones);
    floats().set(base, start);
    checked(wasm.puppet_step(this.handle, seconds));
    pose.set(floats().subarray(start + base.length, start + 2 * base.length));
  }

  /** Pulls a ball toward a point. Out of reach, the body strains after it. Pulling an ankle or a toe frees that foot. */
  pull(ball: Ball, point: Vec3): void {
    checkLength("the point", point, 3);
    checked(wasm.puppet_pull(this.handle, ballIndex(ball), point[0], point[1], point[2]));
  }

  /** Holds a ball at a point, more firmly than any pull. */
  pin(ball: Ball, point: Vec3): void {
    checkLength("the point", point, 3);
    checked(wasm.puppet_pin(this.handle, ballIndex(ball), point[0], point[1], point[2]));
  }

  /** What a pull or a pin on a ball exerted in the last step, in newtons as on a body of 70 kg. */
  effort(ball: Ball): Triple {
    return answeredTriple(wasm.puppet_effort(this.handle, ballIndex(ball)));
  }

  /** Ends a pull or a pin. */
  release(ball: Ball): void {
    wasm.puppet_release(this.handle, ballIndex(ball));
  }

  /** Turns a joint's bone toward an orientation. Its parents help where its own range runs out. */
  turn(joint: Joint, orientation: Quat): void {
    checkLength("the orientation", orientation, 4);
    const q = orientation;
    checked(wasm.puppet_turn(this.handle, jointIndex(joint), q[0], q[1], q[2], q[3]));
  }

  /** Ends a turn. */
  releaseTurn(joint: Joint): void {
    wasm.puppet_release_turn(this.handle, jointIndex(joint));
  }

  /** Pushes a ball. The impulse is in newton-seconds, as on a body of 70 kg and 1.75 m: 25 is a firm push. */
  shove(ball: Ball, impulse: Vec3): void {
    checkLength("the impulse", impulse, 3);
    checked(wasm.puppet_shove(this.handle, ballIndex(ball), impulse[0], impulse[1], impulse[2]));
  }

  /** Sets how firmly a joint and all beyond it keep to the base pose: 1 as usual, 0.5 slumps, and 0 is a ragdoll. */
  setTone(joint: Joint, tone: number): void {
    checked(wasm.puppet_set_tone(this.handle, jointIndex(joint), tone));
  }

  /** Chooses what the next release does. What was posed before stays. */
  setMode(mode: Mode): void {
    wasm.puppet_set_mode(this.handle, modeIndex(mode));
  }

  /** Trades accuracy under rough handling for time. It may be changed in any frame. */
  setQuality(quality: Quality): void {
    wasm.puppet_set_quality(this.handle, qualityIndex(quality));
  }

  /** With its feet planted, each stays where the base pose puts it. Otherwise the body travels after what pulls it. */
  setPlantFeet(planted: boolean): void {
    wasm.puppet_set_plant_feet(this.handle, Boolean(planted));
  }

  /** Switched off, the body eases onto the base pose. Switched on again, it eases back to its pose and its drives. */
  setEnabled(enabled: boolean): void {
    wasm.puppet_set_enabled(this.handle, Boolean(enabled));
  }

  /** Makes the body solid: its limbs keep out of its trunk and each other, and above the floor. It is off at first. */
  setCollide(collide: boolean): void {
    wasm.puppet_set_collide(this.handle, Boolean(collide));
  }

  /** Sets how far along the up axis the floor is. At first it is the rig's. With `null` there is none. */
  setFloor(floor: number | null): void {
    checked(wasm.puppet_set_floor(this.handle, floor !== null, floor));
  }

  /** Sets gravity, in units a second squared. At first it is the Earth's, as if the character were 1.75 m tall. */
  setGravity(gravity: number): void {
    checked(wasm.puppet_set_gravity(this.handle, gravity));
  }

  /** With balance on, as it is at first, a hard shove brings a catching step, and a harder one fells the body. */
  setBalance(balance: boolean): void {
    wasm.puppet_set_balance(this.handle, Boolean(balance));
  }

  /** Sets the wind. Its mean velocity is in metres a second, as on a body of 1.75 m: 20 is a gale. */
  setWind(velocity: Vec3, gusts: Gusts = {}): void {
    checked(wasm.puppet_set_wind(this.handle, ...windNumbers(velocity, gusts)));
  }

  /** Says how the whole scene is accelerating, in units a second squared. The body lurches the other way. */
  setAcceleration(acceleration: Vec3): void {
    checked(wasm.puppet_set_acceleration(this.handle, ...triple("the acceleration", acceleration)));
  }

  /** Adds a velocity to the whole body, in units a second, and fells it. It gets up when it has lain still. */
  throw(velocity: Vec3): void {
    checked(wasm.puppet_throw(this.handle, ...triple("the velocity", velocity)));
  }

  /** Makes shapes solid for the next step, which will last `seconds`. `pose` is what the last step wrote. */
  meet(seconds: number, pose: Pose, shapes: readonly Shape[]): void {
    const bones = this.rig.boneCount;
    checkPose("the last pose", pose, bones);
    sendShapes(shapes);
    sendPose(pose, bones);
    checked(wasm.puppet_meet(this.handle, seconds, bones));
  }

  /** Whether the body is off its feet: it lacks tone, or has been felled. */
  isDown(): boolean {
    return wasm.puppet_is_down(this.handle) !== 0;
  }

  /**
   * A body gets up where it lies. This takes that offset out of the puppet: move the character's own object by it, and
   * subtract it from the root bones of the last pose if you use that again.
   */
  takeTravel(): Triple {
    return answeredTriple(wasm.puppet_take_travel(this.handle));
  }

  /** Jumps to the base pose, and forgets the drives, the tone, the wind and what was posed. */
  reset(): void {
    wasm.puppet_reset(this.handle);
  }

  /** Whether a step on the same base pose would change nothing that can be seen. */
  isAtRest(): boolean {
    return wasm.puppet_is_at_rest(this.handle) !== 0;
  }

  /** Whether it is exactly on its base pose with nothing acting on it, so that a step only copies the pose. */
  isAsleep(): boolean {
    return wasm.puppet_is_asleep(this.handle) !== 0;
  }

  /** A new puppet in the same state, drives and settings included. */
  clone(): Puppet {
    return new Puppet(this.rig).copy(this);
  }

  /** Takes on the whole state of another puppet of the same rig. For rollback: it allocates nothing. */
  copy(source: Puppet): this {
    if (source?.rig !== this.rig) throw new TypeError("a puppet can copy only another of the same rig");
    wasm.puppet_copy(this.handle, source.handle);
    return this;
  }

  /** Gives its memory back now. Otherwise the garbage collector does, some time after the puppet is dropped. */
  free(): void {
    if (this.#handle === null) return;
    collected.unregister(this);
    wasm.puppet_free(this.#handle);
    this.#handle = null;
  }
}
