"""Runs the manual's Blender recipe on an armature, and checks where Blender then has the wrist.

The arguments are the recipe's file and the reference drag's, whose skeleton becomes the armature.
"""

import runpy
import sys
from pathlib import Path

import bpy
from mathutils import Matrix, Quaternion, Vector

TOLERANCE_MM = 1.0


def build_armature(drag: Path) -> None:
    """As importers leave one: Y up under an object that stands it up, in centimetres that the pelvis scales down."""
    bpy.ops.object.armature_add(location=(2, 1, 0), rotation=(1.5708, 0, 0.7), enter_editmode=True)
    bpy.context.object.scale = (2, 2, 2)
    bones = bpy.context.object.data.edit_bones
    bones.remove(bones[0])
    for line in drag.read_text().splitlines():
        if line.startswith("bone "):
            _, name, parent, *numbers = line.split()
            x, y, z, qx, qy, qz, qw = map(float, numbers)
            local = Matrix.LocRotScale(100 * Vector((x, y, z)), Quaternion((qw, qx, qy, qz)), None)
            bone = bones.new(name)
            bone.tail = (0, 5, 0)
            bone.parent = bones[int(parent)] if parent != "-1" else None
            bone.matrix = bone.parent.matrix @ local if bone.parent else local
    bpy.ops.object.mode_set(mode="OBJECT")
    bpy.context.object.pose.bones["Hips"].scale = (0.01, 0.01, 0.01)
    bpy.context.object.pose.bones["RightLowerArm"].rotation_mode = "ZXY"
    bpy.context.view_layer.update()


def main() -> None:
    recipe, drag = sys.argv[1:]
    build_armature(Path(drag))
    armature, scene = bpy.context.object, bpy.context.scene
    scene.cursor.location = armature.matrix_world @ (armature.pose.bones["Hips"].head + Vector((-0.2, 0.64, 0.4)))
    runpy.run_path(recipe)

    # The keys must hold the pose by themselves.
    misses_mm = []
    for frame in (scene.frame_current, scene.frame_current + 100):
        scene.frame_set(frame)
        wrist = armature.matrix_world @ armature.pose.bones["RightHand"].head
        misses_mm.append(1000 * (wrist - scene.cursor.location).length)
    print(f"the wrist goes from {misses_mm[0]:.0f} mm to {misses_mm[1]:.2f} mm from the cursor")
    if not (misses_mm[0] > 100 and misses_mm[1] < TOLERANCE_MM):
        sys.exit("The recipe does not animate the wrist to the cursor.")


if __name__ == "__main__":
    main()
