"""Runs the manual's Blender recipe on a still armature and an animated one, and checks what Blender then shows.

The arguments are the recipe's file and the reference drag's, whose skeleton becomes the armature.
"""

import math
import runpy
import sys
from pathlib import Path

import bpy
from mathutils import Matrix, Quaternion, Vector

TOLERANCE_MM = 1.0
# The new keys are on whole frames, and cut the corners of a wave of 57 degrees.
TOLERANCE_DEGREES = 2.0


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


def animate() -> None:
    """Sparse keys between whole frames, as from a clip of another rate: the left arm waves and the object drifts."""
    armature = bpy.context.object
    elbow = armature.pose.bones["LeftLowerArm"]
    for key in range(12):
        elbow.rotation_quaternion = Quaternion((0, 1, 0), -0.2 - key % 2)
        elbow.keyframe_insert("rotation_quaternion", frame=1 + 12.5 * key)
        armature.pose.bones["RightUpperArm"].keyframe_insert("rotation_quaternion", frame=1 + 12.5 * key)
        armature.location.x += 0.005
        armature.keyframe_insert("location", frame=1 + 12.5 * key)
    bpy.context.scene.frame_set(20)


def watch(frame: float) -> tuple[float, Quaternion, Vector]:
    """The wrist's distance from the cursor in mm, the other elbow's turn, and the object's place."""
    armature, scene = bpy.context.object, bpy.context.scene
    scene.frame_set(int(frame), subframe=frame % 1)
    wrist = armature.matrix_world @ armature.pose.bones["RightHand"].head
    elbow = armature.pose.bones["LeftLowerArm"].matrix_basis.to_quaternion()
    return 1000 * (wrist - scene.cursor.location).length, elbow, armature.location.copy()


def check(recipe: str, kind: str) -> None:
    armature, scene = bpy.context.object, bpy.context.scene
    scene.cursor.location = armature.matrix_world @ (armature.pose.bones["Hips"].head + Vector((-0.2, 0.64, 0.4)))
    first = scene.frame_current
    frames = [step / 2 for step in range(2, 260)]
    before = [watch(frame) for frame in frames]
    scene.frame_set(first)
    runpy.run_path(recipe)

    # The keys must hold the pose by themselves.
    after = [watch(frame) for frame in frames]
    start_mm, end_mm = watch(first)[0], max(miss for miss, _, _ in after[-60:])
    pairs = list(zip(before, after, strict=True))
    elbow_degrees = max(math.degrees(2 * math.acos(min(abs(old[1].dot(new[1])), 1))) for old, new in pairs)
    drift_mm = max(1000 * (old[2] - new[2]).length for old, new in pairs)
    print(f"{kind}, the wrist goes from {start_mm:.0f} mm to {end_mm:.2f} mm from the cursor", end="; ")
    print(f"the other elbow is within {elbow_degrees:.1f} degrees of its own motion")
    if not (start_mm > 100 and end_mm < TOLERANCE_MM):
        sys.exit("The recipe does not animate the wrist to the cursor.")
    if not (elbow_degrees < TOLERANCE_DEGREES and drift_mm < TOLERANCE_MM):
        sys.exit("The recipe does not keep the armature's own motion.")


def main() -> None:
    recipe, drag = sys.argv[1:]
    build_armature(Path(drag))
    check(recipe, "still")
    build_armature(Path(drag))
    animate()
    check(recipe, "animated")


if __name__ == "__main__":
    main()
