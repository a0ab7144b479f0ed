import { type Object3D, Quaternion, Vector3, type Vector3Like } from "three";
import type { Ball, Capsule, Joint, Pose, Vec3 } from "../types.js";
import type { Rig } from "../wasm/solver.js";
import { readPose } from "./nodes.js";
import { Overlay } from "./overlay.js";
import { Placement } from "./placement.js";

/** A loaded model whose bones are read as a base pose, and show the result. Its points are in world space. */
export abstract class Avatar {
  /** @internal */
  readonly base: Pose;
  /** @internal */
  readonly pose: Pose;
  /** @internal */
  disposed = false;
  /** @internal */
  protected readonly overlay: Overlay;
  /** @internal */
  protected readonly placement: Placement;

  constructor(
    /** The model's root, such as `gltf.scene`. */
    readonly object: Object3D,
    /** The object for each of the rig's bones. */
    readonly nodes: readonly Object3D[],
    readonly rig: Rig,
  ) {
    this.overlay = new Overlay(nodes);
    this.placement = new Placement(object);
    this.base = rig.restPose();
    this.readBase();
    this.pose = this.base.slice();
  }

  /** Pulls a ball toward a point, until it is released. */
  abstract pull(ball: Ball, point: Vector3Like): void;
  /** Ends a pull or a pin. */
  abstract release(ball: Ball): void;
  /** Pushes a ball. The impulse is in newton-seconds, whatever the character's size: 25 is a firm push. */
  abstract shove(ball: Ball, impulse: Vector3Like): void;

  /** Where a ball is, as of the last update. */
  ball(ball: Ball, target: Vector3 = new Vector3()): Vector3 {
    return this.inWorld(this.rig.ball(this.pose, ball), target);
  }

  /** Where the capsules are, as of the last update. Every joint has one but the neck and the collars. */
  capsules(): Partial<Record<Joint, Capsule<Vector3>>> {
    const placed = Object.entries(this.rig.capsules(this.pose)).map(([joint, { ends, radius }]) => [
      joint,
      { ends: ends.map((end) => this.inWorld(end)), radius: radius / this.placement.length(1) },
    ]);
    return Object.fromEntries(placed);
  }

  /** The orientation of a joint's bone, as of the last update. */
  orientation(joint: Joint, target: Quaternion = new Quaternion()): Quaternion {
    return target.fromArray(this.rig.orientation(this.pose, joint)).premultiply(this.placement.follow().facing);
  }

  /** Hands the bones back to three.js. */
  dispose(): void {
    this.overlay.clear();
    this.disposed = true;
  }

  /** @internal */
  show(): void {
    this.overlay.show(this.base, this.pose);
  }

  /** @internal */
  protected readBase(): void {
    this.overlay.takeBack();
    readPose(this.nodes, this.base);
  }

  /** @internal */
  protected inWorld(point: Vec3, target: Vector3 = new Vector3()): Vector3 {
    return target.fromArray(point).applyMatrix4(this.placement.follow().toWorld);
  }
}
