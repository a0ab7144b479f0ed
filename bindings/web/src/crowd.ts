import { Puppet } from "./puppet.js";
import type { Pose } from "./types.js";
import { floatsIn } from "./values.js";
import { stepEnlisted } from "./wasm/solver.js";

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
  check(members);
  // Converted here, since a throw in the middle of a batch would strand its puppets.
  const time = +seconds;
  let refusal: CrowdError | undefined;
  for (let first = 0; first < members.length; first += BATCH) {
    const batch = members.slice(first, first + BATCH);
    for (const { puppet } of batch) puppet.enlist();
    const refused = stepEnlisted(time, batch);
    if (refused) refusal ??= new CrowdError(first + refused[0], refused[1]);
  }
  if (refusal) throw refusal;
}

function check(members: readonly Member[]): void {
  const crowd = ++crowds;
  let index = 0;
  try {
    for (; index < members.length; index++) {
      const { puppet, base, pose } = members[index];
      if (!(puppet instanceof Puppet)) throw new TypeError("a member must be { puppet, base, pose }");
      if (puppet.lastCrowd === crowd) throw new Error("it is in the crowd twice");
      puppet.lastCrowd = crowd;
      // A lone step throws the cause.
      if (puppet.freed || floatsIn(base) !== puppet.floats || floatsIn(pose) !== puppet.floats)
        puppet.step(0, base, pose);
    }
  } catch (error) {
    throw new CrowdError(index, (error as Error).message);
  }
}
