import type { Mesh, Object3D } from "three";
import type { Weight } from "../types.js";

/** Shows morph weights over the meshes' own, and never lets them come back as the next base. */
export class Morphs {
  /** For each weight, its place in the influences of each of a node's primitives. */
  readonly #slots: { lists: number[][]; target: number }[] = [];
  readonly #base: Float32Array;
  #shown?: Float32Array;

  constructor(nodes: readonly Object3D[], weights: readonly Weight[]) {
    const isNode = new Set(nodes);
    const influences = (object: Object3D): number[][] => [
      (object as Mesh).morphTargetInfluences ?? [],
      ...object.children.filter((child) => !isNode.has(child)).flatMap(influences),
    ];
    let target = 0;
    for (const [index, { bone }] of weights.entries()) {
      target = bone === weights[index - 1]?.bone ? target + 1 : 0;
      const lists = bone === null ? [] : influences(nodes[bone]).filter((list) => target < list.length);
      this.#slots.push({ lists, target });
    }
    this.#base = new Float32Array(weights.length);
    this.readBase();
  }

  /** Takes what someone else has written since. A mixer writes only when its value changes. */
  readBase(): Float32Array {
    for (const [index, { lists, target }] of this.#slots.entries()) {
      const weight = lists[0]?.[target] ?? 0;
      if (weight !== this.#shown?.[index]) this.#base[index] = weight;
    }
    return this.#base;
  }

  show(weights: Float32Array): void {
    for (const [index, { lists, target }] of this.#slots.entries())
      for (const list of lists) list[target] = weights[index];
    this.#shown = weights;
  }

  clear(): void {
    this.show(this.readBase());
  }
}
