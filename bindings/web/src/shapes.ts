// Solids for a body to meet, and how they cross into the module.

import { type Quat, quadruple, triple, type Vec3 } from "./arrays.js";
import { checked, wasm } from "./module.js";

const MOST_SHAPES = 100_000;

/** A solid, as it is at the start of a step. You move it. */
export type Shape<Vector = Vec3, Rotation = Quat> = (
  | { form: "sphere"; centre: Vector; radius: number }
  | { form: "capsule"; ends: readonly [Vector, Vector]; radius: number }
  | { form: "cuboid"; centre: Vector; halfSize: Vector; rotation?: Rotation }
  | { form: "plane"; point: Vector; normal: Vector }
) & {
  /** In units a second. */
  velocity?: Vector;
  /** The axis, times radians a second. */
  spin?: Vector;
  /** Kilograms, beside a body of 70. Without one, it does not give way. */
  mass?: number;
  /** The coefficient for a limp body. A part with full tone slides freely. */
  friction?: number;
};

/** All the points within `radius` of the line between two ends. */
export interface Capsule<Vector = [x: number, y: number, z: number]> {
  ends: [Vector, Vector];
  radius: number;
}

export function sendShapes(shapes: readonly Shape[]): void {
  if (!Array.isArray(shapes)) throw new TypeError("the shapes must be an array");
  if (shapes.length > MOST_SHAPES)
    throw new RangeError(`there are ${shapes.length} shapes; the most is ${MOST_SHAPES}`);
  wasm.shapes_begin();
  for (const shape of shapes) {
    sendForm(shape);
    const { velocity, spin, mass, friction } = shape;
    if (velocity !== undefined) wasm.shape_velocity(...triple("a shape's velocity", velocity));
    if (spin !== undefined) wasm.shape_spin(...triple("a shape's spin", spin));
    if (mass !== undefined) wasm.shape_mass(mass);
    if (friction !== undefined) wasm.shape_friction(friction);
  }
}

/** Throws if a puppet would refuse to meet them. */
export function checkShapes(shapes: readonly Shape[]): void {
  sendShapes(shapes);
  checked(wasm.shapes_check());
}

function sendForm(shape: Shape): void {
  if (shape?.form === "sphere") {
    wasm.shape_sphere(...triple("a sphere's centre", shape.centre), shape.radius);
  } else if (shape?.form === "capsule") {
    const [first, second] = [0, 1].map((end) => triple("each of a capsule's ends", shape.ends?.[end]));
    wasm.shape_capsule(...first, ...second, shape.radius);
  } else if (shape?.form === "cuboid") {
    wasm.shape_cuboid(...triple("a cuboid's centre", shape.centre), ...triple("a cuboid's halfSize", shape.halfSize));
    if (shape.rotation !== undefined) wasm.shape_rotation(...quadruple("a cuboid's rotation", shape.rotation));
  } else if (shape?.form === "plane") {
    wasm.shape_plane(...triple("a plane's point", shape.point), ...triple("a plane's normal", shape.normal));
  } else {
    throw new RangeError("a shape's form must be sphere, capsule, cuboid or plane");
  }
}
