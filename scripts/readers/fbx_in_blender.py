"""Reads FBX files in Blender, and saves where it puts each bone in each clip.

The arguments are the file to save, a GLB, an FBX to write of that, and further FBX files. All the FBX files are read.
"""

import json
import sys
from pathlib import Path

import bpy

from in_blender import Untyped


def empty() -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)


def write(glb: str, fbx: str) -> None:
    empty()
    bpy.ops.import_scene.gltf(filepath=glb, loglevel=40, disable_bone_shape=True)
    # An image is embedded from its file.
    for image in bpy.data.images:
        image.filepath_raw = str(Path(fbx).with_name(f"{image.name}.png"))
        image.save()
    bpy.ops.export_scene.fbx(filepath=fbx, path_mode="COPY", embed_textures=True, add_leaf_bones=False)
    for image in bpy.data.images:
        Path(image.filepath_raw).unlink()


def joints() -> dict[str, list[float]]:
    """With y up."""
    armatures = [item for item in bpy.data.objects if item.type == "ARMATURE"]
    heads = {bone.name: item.matrix_world @ bone.head for item in armatures for bone in item.pose.bones}
    return {name: [x, z, -y] for name, (x, y, z) in heads.items()}


def play(action: Untyped) -> list[dict[str, list[float]]]:
    for item in bpy.data.objects:
        slots = [slot for slot in action.slots if slot.target_id_type == "OBJECT" and slot.name_display == item.name]
        item.animation_data_create().action = action if slots else None
        if slots:
            item.animation_data.action_slot = slots[0]
    frames, (first, last) = [], action.frame_range
    for frame in range(int(last - first + 0.01) + 1):
        bpy.context.scene.frame_set(int(first + frame), subframe=(first + frame) % 1)
        frames.append(joints())
    return frames


def read(file: str) -> dict[str, object]:
    empty()
    bpy.ops.wm.fbx_import(filepath=file)
    for item in bpy.data.objects:
        item.modifiers.clear()
    clips = {action.name: play(action) for action in bpy.data.actions}
    return {"fps": bpy.context.scene.render.fps / bpy.context.scene.render.fps_base, "clips": clips}


if __name__ == "__main__":
    write(sys.argv[2], sys.argv[3])
    Path(sys.argv[1]).write_text(json.dumps({file: read(file) for file in sys.argv[3:]}))
