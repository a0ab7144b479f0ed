import type { QuaternionLike, Vector3Like } from "three";
import type { Shape as LocalShape } from "../types.js";
import type { Placement } from "./placement.js";

/** A solid in world space. */
export type Shape = LocalShape<Vector3Like, QuaternionLike>;

const UNTURNED = { x: 0, y: 0, z: 0, w: 1 };

export function localShape(shape: Shape, into: Placement): LocalShape {
  const form = localForm(shape, into);
  const { velocity, spin, mass, friction } = shape;
  return { ...form, velocity: velocity && into.vector(velocity), spin: spin && into.axis(spin), mass, friction };
}

function localForm(shape: Shape, into: Placement): LocalShape {
  switch (shape?.form) {
    case "sphere":
      return { form: "sphere", centre: into.point(shape.centre), radius: into.length(shape.radius) };
    case "capsule": {
      const [first, second] = shape.ends;
      return { form: "capsule", ends: [into.point(first), into.point(second)], radius: into.length(shape.radius) };
    }
    case "cuboid": {
      const { centre, halfSize: half, rotation = UNTURNED } = shape;
      const halfSize = [half.x, half.y, half.z].map((size) => into.length(size));
      return { form: "cuboid", centre: into.point(centre), halfSize, rotation: into.orientation(rotation) };
    }
    case "plane":
      return { form: "plane", point: into.point(shape.point), normal: into.direction(shape.normal) };
    default:
      throw new RangeError("a shape's form must be sphere, capsule, cuboid or plane");
  }
}
