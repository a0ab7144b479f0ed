import { type Object3D, Quaternion, Vector3 } from "three";
import { FLOATS_PER_BONE, type Pose } from "../index.js";

const position = new Vector3();
const rotation = new Quaternion();
const scale = new Vector3();

/**
 * Shows a pose through the nodes' matrices, and leaves their position, quaternion and scale alone.
 *
 * A mixer writes a property only when its value changes, and blends with what it found there when an action began.
 * An output written to those properties would come back as the next base.
 */
export class Overlay {
  readonly #nodes: readonly Object3D[];
  /** For each node whose matrix is taken over, its own `matrixAutoUpdate`. */
  readonly #taken: (boolean | undefined)[];

  constructor(nodes: readonly Object3D[]) {
    this.#nodes = nodes;
    this.#taken = nodes.map(() => undefined);
  }

  show(base: Pose, pose: Pose): void {
    for (let bone = 0, at = 0; bone < this.#nodes.length; bone++, at += FLOATS_PER_BONE) {
      if (!differs(base, pose, at)) {
        this.#giveBack(bone);
        continue;
      }
      const node = this.#nodes[bone];
      this.#taken[bone] ??= node.matrixAutoUpdate;
      node.matrixAutoUpdate = false;
      node.matrix.compose(
        position.fromArray(pose, at),
        rotation.fromArray(pose, at + 3),
        scale.fromArray(pose, at + 7),
      );
      node.matrixWorldNeedsUpdate = true;
    }
  }

  clear(): void {
    for (const bone of this.#nodes.keys()) this.#giveBack(bone);
  }

  #giveBack(bone: number): void {
    const automatic = this.#taken[bone];
    if (automatic === undefined) return;
    this.#taken[bone] = undefined;
    this.#nodes[bone].matrixAutoUpdate = automatic;
    this.#nodes[bone].updateMatrix();
  }
}

function differs(base: Pose, pose: Pose, at: number): boolean {
  for (let i = at; i < at + FLOATS_PER_BONE; i++) if (base[i] !== pose[i]) return true;
  return false;
}
