// Between world space and the solver's scene space, which is the character's object's own.

import { Matrix3, Matrix4, type Object3D, Quaternion, type QuaternionLike, Vector3, type Vector3Like } from "three";
import type { Place, Quat, Vec3 } from "../types.js";

const matrix = new Matrix4();
const vector = new Vector3();
const rotation = new Quaternion();

export class Placement {
  readonly toWorld = new Matrix4();
  /** The object's rotation. A mirror is taken as a sign on all three axes, which commutes with every rotation. */
  readonly facing = new Quaternion();
  readonly #object: Object3D;
  readonly #toLocal = new Matrix4();
  readonly #vectorToLocal = new Matrix3();
  /** World units in a local one. */
  #scale = 1;

  constructor(object: Object3D) {
    this.#object = object;
  }

  /** Catches up with the object. While that is scaled to nothing, the last way into its space is kept. */
  follow(): this {
    this.#object.updateWorldMatrix(true, false);
    const toWorld = this.#object.matrixWorld;
    if (this.toWorld.equals(toWorld)) return this;
    const volume = this.toWorld.copy(toWorld).determinant();
    if (volume === 0) return this;
    this.#vectorToLocal.setFromMatrix4(this.#toLocal.copy(toWorld).invert());
    this.#scale = Math.cbrt(Math.abs(volume));
    matrix.extractRotation(toWorld).scale(vector.setScalar(Math.sign(volume)));
    this.facing.setFromRotationMatrix(matrix).normalize();
    return this;
  }

  /** As a world takes it, which refuses the negative scale of a mirror. */
  place(): Place {
    const scale = this.#scale * Math.sign(this.#toLocal.determinant());
    return { translation: this.toWorld.elements.slice(12, 15), rotation: this.facing.toArray(), scale };
  }

  /** Moves the object there. */
  put({ translation, rotation: turn, scale }: Required<Place>): void {
    const object = this.#object;
    matrix.compose(new Vector3().fromArray(translation), rotation.fromArray(turn), vector.setScalar(scale));
    object.parent?.updateWorldMatrix(true, false);
    if (object.parent) matrix.premultiply(object.parent.matrixWorld.clone().invert());
    matrix.decompose(object.position, object.quaternion, object.scale);
  }

  point(point: Vector3Like): Vec3 {
    return vector.copy(point).applyMatrix4(this.#toLocal).toArray();
  }

  /** For what is in world units, such as a velocity. */
  vector(given: Vector3Like): Vec3 {
    return vector.copy(given).applyMatrix3(this.#vectorToLocal).toArray();
  }

  /** For what keeps its size whatever the character's, such as an impulse. */
  direction(given: Vector3Like): Vec3 {
    return vector.copy(given).applyMatrix3(this.#vectorToLocal).multiplyScalar(this.#scale).toArray();
  }

  /** For an axis of rotation, which a mirror does not reverse. */
  axis(given: Vector3Like): Vec3 {
    return vector.copy(given).applyQuaternion(rotation.copy(this.facing).invert()).toArray();
  }

  length(length: number): number {
    return length / this.#scale;
  }

  orientation({ x, y, z, w }: QuaternionLike): Quat {
    return new Quaternion(x, y, z, w).premultiply(rotation.copy(this.facing).invert()).toArray();
  }

  /** How far along the object's own `up` a height in the world is. */
  height(y: number, up: Vec3): number {
    const local = vector.set(0, y - this.toWorld.elements[13], 0).applyMatrix3(this.#vectorToLocal);
    return local.dot({ x: up[0], y: up[1], z: up[2] });
  }

  /** In place. It keeps its size. */
  directionToWorld(local: Vector3): Vector3 {
    const length = local.length();
    return local.transformDirection(this.toWorld).multiplyScalar(length);
  }
}
