import { type Triple, triple, type Vec3 } from "./arrays.js";
import { wasm } from "./module.js";

export interface Gusts {
  /** How far the wind's speed strays from its mean, from 0 to 1. Unless given, as on open ground. */
  gusts?: number;
  /** Chooses the gusts. */
  seed?: number;
}

/** A wind, as the module takes it. */
export function windNumbers(velocity: Vec3, options: Gusts): [...velocity: Triple, gusts: number, seed: number] {
  const { gusts = wasm.usual_gusts(), seed = 0 } = options;
  if (!Number.isInteger(seed)) throw new RangeError(`the wind's seed must be a whole number, not ${seed}`);
  return [...triple("the wind's velocity", velocity), gusts, seed];
}
