import { type Object3D, Quaternion, Vector3 } from "three";
import { FLOATS_PER_BONE, type Pose } from "../types.js";

const scale = new Vector3();

/**
 * Shows a pose over the nodes' own, and never lets it come back as the next base.
 *
 * The matrices hold the pose until the next one. `position` and `quaternion`, which constraints read, hold it only until
 * the running script ends or the next base is read.
 */
export class Overlay {
  readonly #nodes: readonly Object3D[];
  readonly #taken: (TakenNode | undefined)[];
  #isTakeBackQueued = false;

  constructor(nodes: readonly Object3D[]) {
    this.#nodes = nodes;
    this.#taken = nodes.map(() => undefined);
  }

  show(base: Pose, pose: Pose): void {
    for (let bone = 0, at = 0; bone < this.#nodes.length; bone++, at += FLOATS_PER_BONE) {
      if (!differs(base, pose, at)) {
        this.#release(bone);
        continue;
      }
      const taken = this.#taken[bone] ?? new TakenNode(this.#nodes[bone]);
      this.#taken[bone] = taken;
      taken.show(pose, at);
      if (!this.#isTakeBackQueued) queueMicrotask(this.#takeBackQueued);
      this.#isTakeBackQueued = true;
    }
  }

  /** Puts the nodes' own positions and quaternions back. The matrices stay. */
  takeBack(): void {
    for (const taken of this.#taken) taken?.takeBack();
  }

  clear(): void {
    for (const bone of this.#nodes.keys()) this.#release(bone);
  }

  readonly #takeBackQueued = (): void => {
    this.#isTakeBackQueued = false;
    this.takeBack();
  };

  #release(bone: number): void {
    this.#taken[bone]?.release();
    this.#taken[bone] = undefined;
  }
}

/** A node whose matrix is ours, and whose position and quaternion we borrow. */
class TakenNode {
  readonly #node: Object3D;
  readonly #matrixAutoUpdate: boolean;
  readonly #own = { position: new Vector3(), quaternion: new Quaternion() };
  readonly #shown = { position: new Vector3(), quaternion: new Quaternion() };
  #isBorrowed = false;

  constructor(node: Object3D) {
    this.#node = node;
    this.#matrixAutoUpdate = node.matrixAutoUpdate;
    node.matrixAutoUpdate = false;
    beforeMixerReads(node.position, () => this.takeBack());
    beforeMixerReads(node.quaternion, () => this.takeBack());
  }

  show(pose: Pose, at: number): void {
    const { position, quaternion, matrix } = this.#node;
    this.takeBack();
    this.#own.position.copy(position);
    this.#own.quaternion.copy(quaternion);
    position.copy(this.#shown.position.fromArray(pose, at));
    copyQuietly(quaternion, this.#shown.quaternion.fromArray(pose, at + 3));
    this.#isBorrowed = true;
    matrix.compose(position, quaternion, scale.fromArray(pose, at + 7));
    this.#node.matrixWorldNeedsUpdate = true;
  }

  /** What someone else has written meanwhile stays. A mixer writes only when its value changes. */
  takeBack(): void {
    if (!this.#isBorrowed) return;
    this.#isBorrowed = false;
    const { position, quaternion } = this.#node;
    for (const axis of AXES)
      if (position[axis] === this.#shown.position[axis]) position[axis] = this.#own.position[axis];
    if (quaternion.equals(this.#shown.quaternion)) copyQuietly(quaternion, this.#own.quaternion);
  }

  release(): void {
    const node = this.#node;
    this.takeBack();
    node.position.toArray = Vector3.prototype.toArray;
    node.quaternion.toArray = Quaternion.prototype.toArray;
    node.matrixAutoUpdate = this.#matrixAutoUpdate;
    node.updateMatrix();
  }
}

const AXES = ["x", "y", "z"] as const;

/**
 * An action that begins saves each property, to blend with and to restore when it stops. It reads them into a
 * `Float64Array`, which is how it is told from other readers.
 */
function beforeMixerReads(value: Vector3 | Quaternion, prepare: () => void): void {
  const toArray: (...args: unknown[]) => unknown = Object.getPrototypeOf(value).toArray;
  const watched = (...args: unknown[]) => {
    if (args[0] instanceof Float64Array) prepare();
    return toArray.apply(value, args);
  };
  Object.assign(value, { toArray: watched });
}

const ignore = () => {};

/** Leaves the node's `rotation` as it is, so that code which sets one of its angles keeps its own other two. */
function copyQuietly(quaternion: Quaternion, source: Quaternion): void {
  const watched = quaternion as Quaternion & { _onChangeCallback: () => void };
  const notify = watched._onChangeCallback;
  watched._onChangeCallback = ignore;
  watched.copy(source);
  watched._onChangeCallback = notify;
}

function differs(base: Pose, pose: Pose, at: number): boolean {
  for (let i = at; i < at + FLOATS_PER_BONE; i++) if (base[i] !== pose[i]) return true;
  return false;
}
