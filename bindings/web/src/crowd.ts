import { checkPose, type Pose } from "./arrays.js";
import { floats, readText, reserve, wasm } from "./module.js";
import { Puppet } from "./puppet.js";

/** A puppet, with its base pose and its output. Members may share a base pose. */
export interface Member {
  readonly puppet: Puppet;
  readonly base: Pose;
  readonly pose: Pose;
}

/** The first member of a crowd that was refused. */
export class CrowdError extends Error {
  override name = "CrowdError";
  /** Its place in the crowd. */
  readonly index: number;

  constructor(index: number, reason: string) {
    super(`puppet ${index}: ${reason}`);
    this.index = index;
  }
}

/** Puppets that cross into the module together: enough to fill its lanes, and few enough to stay in the cache. */
const BATCH = 64;

let crowds = 0;

/**
 * Steps many puppets through the processor's vector lanes, to the same bits as `step` would.
 *
 * Throws a {@link CrowdError}. If the solver refused a pose, all the other members have stepped. If a member was
 * malformed, freed or listed twice, none has.
 */
export function stepCrowd(seconds: number, members: readonly Member[]): void {
  if (!Array.isArray(members)) throw new TypeError("the crowd must be an array");
  // Converted here, since a throw in the middle of a batch would strand its puppets.
  const time = +seconds;
  const handles = handlesOf(members);
  let refusal: CrowdError | undefined;
  for (let first = 0; first < members.length; first += BATCH) {
    const batch = members.slice(first, first + BATCH);
    const start = send(batch);
    for (let i = 0; i < batch.length; i++) wasm.crowd_add(handles[first + i]);
    const reason = wasm.crowd_step(time) < 0 ? readText() : undefined;
    const refused = receive(batch, start);
    if (reason !== undefined) refusal ??= new CrowdError(first + refused, reason);
  }
  if (refusal) throw refusal;
}

function handlesOf(members: readonly Member[]): number[] {
  const crowd = ++crowds;
  const handles: number[] = [];
  try {
    for (const { puppet, base, pose } of members) {
      if (!(puppet instanceof Puppet)) throw new TypeError("a member must be { puppet, base, pose }");
      if (puppet.lastCrowd === crowd) throw new Error("it is in the crowd twice");
      puppet.lastCrowd = crowd;
      checkPose("the base pose", base, puppet.rig.boneCount);
      checkPose("the output", pose, puppet.rig.boneCount);
      handles.push(puppet.handle);
    }
  } catch (error) {
    throw new CrowdError(handles.length, (error as Error).message);
  }
  return handles;
}

/** Lays out the base poses, each followed by room for its output. Returns where they start. */
function send(batch: readonly Member[]): number {
  const start = reserve(batch.reduce((count, { puppet }) => count + 2 * puppet.rig.boneCount, 0));
  const memory = floats();
  let at = start;
  for (const { base } of batch) {
    memory.set(base, at);
    // The solver never writes a NaN, so this marks an output that it refused to write.
    memory[at + base.length] = Number.NaN;
    at += 2 * base.length;
  }
  return start;
}

/** Copies out the poses that were written. Returns the place of the first that was not, or -1. */
function receive(batch: readonly Member[], start: number): number {
  const memory = floats();
  let refused = -1;
  let at = start;
  for (let i = 0; i < batch.length; i++) {
    const { pose } = batch[i];
    at += pose.length;
    if (!Number.isNaN(memory[at])) pose.set(memory.subarray(at, at + pose.length));
    else if (refused < 0) refused = i;
    at += pose.length;
  }
  return refused;
}
