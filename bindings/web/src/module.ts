// The WebAssembly module, and the buffers through which it is given poses and text.

import type { Triple } from "./arrays.js";
import { BASE64 } from "./bytes.js";

/** The functions of `wasm/src`, which documents them. */
interface Exports {
  memory: { buffer: ArrayBuffer };
  text(length: number): number;
  text_length(): number;
  transforms(count: number): number;
  draft_begin(leftHanded: boolean): void;
  draft_bone(parent: number): void;
  draft_fix(joint: number, bone: number): void;
  draft_skin_weight(weight: number): void;
  draft_bind_pose(): void;
  draft_frame(): void;
  draft_up(x: number, y: number, z: number): void;
  draft_finish(): number;
  rig_free(rig: number): void;
  rig_height(rig: number): number;
  rig_floor(rig: number): number;
  rig_bone(rig: number, joint: number): number;
  rig_axis(rig: number, axis: number): number;
  rig_ball(rig: number, ball: number): number;
  rig_balls(rig: number): number;
  rig_orientation(rig: number, joint: number): number;
  rig_capsules(rig: number): number;
  shapes_begin(): void;
  shapes_check(): number;
  shape_sphere(...numbers: [...centre: Triple, radius: number]): void;
  shape_capsule(...numbers: [...first: Triple, ...second: Triple, radius: number]): void;
  shape_cuboid(...numbers: [...centre: Triple, ...halfSize: Triple]): void;
  shape_plane(...numbers: [...point: Triple, ...normal: Triple]): void;
  shape_rotation(x: number, y: number, z: number, w: number): void;
  shape_velocity(x: number, y: number, z: number): void;
  shape_spin(x: number, y: number, z: number): void;
  shape_mass(mass: number): void;
  shape_friction(friction: number): void;
  usual_gusts(): number;
  puppet_new(rig: number): number;
  puppet_free(puppet: number): void;
  puppet_copy(puppet: number, source: number): void;
  puppet_pull(puppet: number, ball: number, x: number, y: number, z: number): number;
  puppet_pin(puppet: number, ball: number, x: number, y: number, z: number): number;
  puppet_effort(puppet: number, ball: number): number;
  puppet_release(puppet: number, ball: number): void;
  puppet_turn(puppet: number, joint: number, x: number, y: number, z: number, w: number): number;
  puppet_release_turn(puppet: number, joint: number): void;
  puppet_shove(puppet: number, ball: number, x: number, y: number, z: number): number;
  puppet_set_tone(puppet: number, joint: number, tone: number): number;
  puppet_set_mode(puppet: number, mode: number): void;
  puppet_set_quality(puppet: number, quality: number): void;
  puppet_set_plant_feet(puppet: number, planted: boolean): void;
  puppet_set_enabled(puppet: number, enabled: boolean): void;
  puppet_set_collide(puppet: number, collide: boolean): void;
  puppet_set_floor(puppet: number, hasFloor: boolean, floor: number | null): number;
  puppet_set_gravity(puppet: number, gravity: number): number;
  puppet_set_balance(puppet: number, balance: boolean): void;
  puppet_set_wind(puppet: number, x: number, y: number, z: number, gusts: number, seed: number): number;
  puppet_set_acceleration(puppet: number, x: number, y: number, z: number): number;
  puppet_throw(puppet: number, x: number, y: number, z: number): number;
  puppet_is_down(puppet: number): number;
  puppet_take_travel(puppet: number): number;
  puppet_meet(puppet: number, seconds: number, bones: number): number;
  puppet_reset(puppet: number): void;
  puppet_is_at_rest(puppet: number): number;
  puppet_is_asleep(puppet: number): number;
  puppet_step(puppet: number, seconds: number): number;
  stage_new(): number;
  stage_free(stage: number): void;
  stage_copy(stage: number, source: number): void;
  stage_exchange(stage: number, actor: number, puppet: number): void;
  stage_step(stage: number, seconds: number): number;
  stage_add(stage: number, puppet: number): number;
  stage_remove(stage: number, actor: number, puppet: number): void;
  stage_set_floor(stage: number, hasFloor: boolean, floor: number | null): number;
  stage_set_gravity(stage: number, gravity: number): number;
  stage_set_wind(stage: number, x: number, y: number, z: number, gusts: number, seed: number): number;
  stage_set_shapes(stage: number): number;
  stage_reactions(stage: number): number;
  stage_link(stage: number, actor: number, ball: number, ...anchor: [number, number, number, ...Triple]): number;
  stage_unlink(stage: number, link: number): number;
  actor_set_base(stage: number, actor: number, bones: number): number;
  actor_pose(stage: number, actor: number): number;
  actor_place(stage: number, actor: number): number;
  actor_move_to(stage: number, actor: number): number;
  actor_teleport(stage: number, actor: number): number;
  actor_set_inertia(stage: number, actor: number, share: number): number;
  actor_set_solid(stage: number, actor: number, solid: boolean): void;
  actor_take_travel(stage: number, actor: number): number;
  actor_ball(stage: number, actor: number, ball: number): number;
  actor_to_scene(stage: number, actor: number, x: number, y: number, z: number): number;
  crowd_add(puppet: number): void;
  crowd_step(seconds: number): number;
}

function instantiate(): Exports {
  const characters = atob(BASE64);
  const bytes = new Uint8Array(characters.length);
  // Several times as fast as `Uint8Array.from`, and this holds up the import.
  for (let i = 0; i < bytes.length; i++) bytes[i] = characters.charCodeAt(i);
  return new WebAssembly.Instance(new WebAssembly.Module(bytes)).exports as unknown as Exports;
}

// Embedded and made at once, so that there is no file for a bundler to lose and nothing to await.
export const wasm: Exports = instantiate();

let view = new Float32Array(wasm.memory.buffer);

/** The module's memory. Any call may grow it, which empties every earlier view. */
export function floats(): Float32Array {
  if (view.length === 0) view = new Float32Array(wasm.memory.buffer);
  return view;
}

/** Makes room for `count` transforms, and returns their index in {@link floats}. */
export function reserve(count: number): number {
  return wasm.transforms(count) >>> 2;
}

export function sendPose(pose: Float32Array, bones: number): void {
  const start = reserve(bones);
  floats().set(pose, start);
}

/** A view of the numbers that a call returned, good until the next call. */
export function answer(address: number, count: number): Float32Array {
  return floats().subarray(address >>> 2, (address >>> 2) + count);
}

export function answeredTriple(address: number): Triple {
  const numbers = answer(address, 3);
  return [numbers[0], numbers[1], numbers[2]];
}

const encoder = new TextEncoder();
const decoder = new TextDecoder();

function text(length: number): Uint8Array {
  const address = wasm.text(length) >>> 0;
  return new Uint8Array(wasm.memory.buffer, address, length);
}

export function sendText(words: string): void {
  const bytes = encoder.encode(words);
  text(bytes.length).set(bytes);
}

export function readText(): string {
  return decoder.decode(text(wasm.text_length()));
}

/** Throws the solver's message if a call was refused. */
export function checked(result: number): number {
  if (result < 0) throw new Error(readText());
  return result;
}
