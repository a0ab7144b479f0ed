"""Plays files in Blender, and saves where it puts each joint. The argument is a list of jobs; see readings.py."""

import json
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any
from unittest.mock import patch

import bpy

# Blender ships no types.
Untyped = Any


@dataclass
class Stage:
    names: list[str]
    joints: list[Callable[[], list[float]]]
    shape_keys: list[Untyped]
    first_frame: int = 0


def head(armature: Untyped, bone: str) -> list[float]:
    return list(armature.matrix_world @ armature.pose.bones[bone].head)


def import_bvh(file: str) -> Stage:
    # These axes are Blender's own, so nothing is converted.
    bpy.ops.import_anim.bvh(filepath=file, axis_forward="Y", axis_up="Z")
    armature = bpy.context.object
    names = [bone.name for bone in armature.pose.bones]
    return Stage(names, [partial(head, armature, name) for name in names], [], first_frame=1)


def import_gltf(file: str) -> Stage:
    from io_scene_gltf2.blender.imp.blender_gltf import BlenderGlTF

    create, imports = BlenderGlTF.create, []

    # Only the importer knows which bone each node became. It plays the first animation, and ours is the last.
    def create_with_last_animation(gltf: Untyped) -> None:
        gltf.data.animations = gltf.data.animations[-1:]
        imports.append(gltf)
        create(gltf)

    with patch.object(BlenderGlTF, "create", create_with_last_animation):
        bpy.ops.import_scene.gltf(filepath=file, loglevel=40)
    [gltf] = imports

    def position(vnode: Untyped) -> list[float]:
        if vnode.type == vnode.Bone:
            x, y, z = head(gltf.vnodes[vnode.bone_arma].blender_object, vnode.blender_bone_name)
        else:
            x, y, z = vnode.blender_object.matrix_world.translation
        return [x, z, -y]

    # A mesh may have been moved to an object of its own.
    carriers = {vnode.mesh_node_idx: vnode for vnode in gltf.vnodes.values() if vnode.mesh_node_idx is not None}
    shape_keys = [
        carriers[index].blender_object.data.shape_keys.key_blocks[name]
        for index in sorted(carriers)
        for name in gltf.data.meshes[gltf.data.nodes[index].mesh].shapekey_names
    ]
    joints = [partial(position, gltf.vnodes[index]) for index in range(len(gltf.data.nodes))]
    return Stage([node.name or "" for node in gltf.data.nodes], list(joints), shape_keys)


def play(file: str, fps: int, frames: int) -> dict[str, object]:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.context.scene.render.fps = fps
    stage = import_bvh(file) if file.endswith(".bvh") else import_gltf(file)
    # Skinning every frame would take most of the time.
    for item in bpy.data.objects:
        item.modifiers.clear()
    positions, weights = [], []
    for frame in range(frames):
        bpy.context.scene.frame_set(stage.first_frame + frame)
        positions.append([joint() for joint in stage.joints])
        weights.append([key.value for key in stage.shape_keys])
    return {"names": stage.names, "positions": positions, "weights": weights}


def main() -> None:
    for job in json.loads(Path(sys.argv[1]).read_text()):
        try:
            result = play(job["file"], job["fps"], job["frames"])
        except RuntimeError as error:
            result = {"error": str(error)}
        Path(job["result"]).write_text(json.dumps(result))


if __name__ == "__main__":
    main()
