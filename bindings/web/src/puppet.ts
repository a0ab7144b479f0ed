import { FLOATS_PER_BONE } from "./types.js";
import { Rig, SolverPuppet } from "./wasm/solver.js";

/**
 * One body's state. It starts on its base pose, in live mode, with its feet planted.
 *
 * A drive lasts until it is released, and acts in each step. A call that throws leaves the puppet as it was.
 */
export class Puppet extends SolverPuppet {
  readonly rig: Rig;
  /** @internal The length of a pose. */
  readonly floats: number;
  /** @internal The last crowd step that it was listed in. */
  lastCrowd = 0;
  /** @internal */
  freed = false;

  constructor(rig: Rig) {
    if (!(rig instanceof Rig)) throw new TypeError("a puppet is made from a Rig");
    super(rig);
    this.rig = rig;
    this.floats = rig.boneCount * FLOATS_PER_BONE;
  }

  /** A new puppet in the same state, drives and settings included. */
  clone(): Puppet {
    return new Puppet(this.rig).copy(this);
  }

  /** Takes on the whole state of another puppet of the same rig. For rollback: it allocates nothing. */
  override copy(source: Puppet): this {
    if (source?.rig !== this.rig) throw new TypeError("a puppet can copy only another of the same rig");
    super.copy(source);
    return this;
  }

  /** Gives its memory back now. Otherwise the garbage collector does, some time after the puppet is dropped. */
  override free(): void {
    this.vacate();
    this.freed = true;
  }
}
