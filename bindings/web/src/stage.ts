import { Puppet } from "./puppet.js";
import type { Place } from "./types.js";
import { SolverStage } from "./wasm/solver.js";

/**
 * Puppets that meet each other and the world's shapes. The world is in metres and kilograms, with y up.
 *
 * It starts with a floor at 0, the Earth's gravity and no wind. An actor is named by the number that `add` returns.
 */
export class Stage extends SolverStage {
  #puppets = new Map<number, Puppet>();

  /** Brings a puppet on, and returns its actor's number. Go on driving the puppet, but let the stage step it. */
  override add(puppet: Puppet, place: Place = {}): number {
    if (!(puppet instanceof Puppet)) throw new TypeError("an actor is made from a Puppet");
    if ([...this.#puppets.values()].includes(puppet)) throw new Error("the puppet is on the stage already");
    const actor = super.add(puppet, place);
    this.#puppets.set(actor, puppet);
    return actor;
  }

  /** Takes an actor off, and ends its links. */
  override remove(actor: number): void {
    super.remove(actor);
    this.#puppets.delete(actor);
  }

  /** An actor's puppet. Its drives are in its scene space. The stage sets its floor, gravity, wind and acceleration. */
  puppet(actor: number): Puppet {
    const puppet = this.#puppets.get(actor);
    if (!puppet) throw new RangeError(`actor ${actor} is not on the stage`);
    return puppet;
  }

  /** A new stage in the same state, with the same numbers and with puppets of its own. */
  clone(): Stage {
    return new Stage().copy(this);
  }

  /** Takes on the whole state of another stage. An actor that both have keeps its `Puppet` object. */
  override copy(source: Stage): this {
    if (!(source instanceof Stage)) throw new TypeError("a stage can copy only another stage");
    if ([...source.#puppets.values()].some((puppet) => puppet.freed)) throw new Error("a puppet has been freed");
    const copies = [...source.#puppets].map(([actor, puppet]) => {
      const own = this.#puppets.get(actor);
      return [actor, own?.rig === puppet.rig && !own.freed ? own.copy(puppet) : puppet.clone()] as const;
    });
    this.#puppets = new Map(copies);
    if (source !== this) super.copy(source);
    for (const [actor, puppet] of copies) this.seat(actor, puppet);
    return this;
  }
}
