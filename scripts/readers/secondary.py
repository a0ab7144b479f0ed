"""Holds our spring bones and constraints to three-vrm's."""

import base64
import json
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from cases import MANNEQUIN, MARIONETTE, SHARED, Document, edited, make_vrm, split
from compare import Gap
from readings import OUT, ROOT, TOOLS, Array, run

MOST_MM = 10.0
MOST_DEGREES = 1.0


def in_three(file: Path, frames: int, player: str) -> Array:
    """By frame and node, each matrix's columns."""
    seen = run("node", TOOLS / "swing_in_three.js", file, frames, player)
    return np.array(json.loads(seen), float).reshape(frames, -1, 4, 4)


def gaps(ours: Array, theirs: Array, constrained: list[int]) -> list[Gap]:
    found = [Gap(1000 * np.linalg.norm(ours[..., 3, :3] - theirs[..., 3, :3], axis=-1).max(), MOST_MM, " mm")]
    if constrained:
        axes = [it[:, constrained, :3, :3] for it in (ours, theirs)]
        a, b = (it / np.linalg.norm(it, axis=-1, keepdims=True) for it in axes)
        found.append(Gap(np.degrees(np.linalg.norm(a - b, axis=-1).max()), MOST_DEGREES, "°"))
    return found


def constrained(document: Document) -> list[int]:
    return [at for at, node in enumerate(document["nodes"]) if "VRMC_node_constraint" in node.get("extensions", {})]


def dress(document: Document) -> None:
    """Gives the mannequin a plait that lies on its back, and a bone for each kind of constraint."""
    make_vrm(document)
    nodes = document["nodes"]
    bone = {name: it["node"] for name, it in document["extensions"]["VRMC_vrm"]["humanoid"]["humanBones"].items()}

    def add(parent: int, offset: list[float], **more: object) -> int:
        nodes.append({"name": f"added{len(nodes)}", "translation": offset, **more})
        nodes[parent].setdefault("children", []).append(len(nodes) - 1)
        return len(nodes) - 1

    plait = [add(bone["head"], [0, 0.1, -0.12])]
    plait += [add(plait[0] + link, [0, -0.08, -0.02]) for link in range(5)]
    back = {"node": bone["chest"], "shape": {"capsule": {"offset": [0, 0, 0], "tail": [0, 0.2, 0], "radius": 0.13}}}
    joints = [
        {"node": node, "hitRadius": 0.02, "stiffness": 0.6, "gravityPower": 0.4, "dragForce": 0.4} for node in plait
    ]
    document["extensions"]["VRMC_springBone"] = {
        "specVersion": "1.0",
        "colliders": [back],
        "colliderGroups": [{"colliders": [0]}],
        "springs": [{"joints": joints, "colliderGroups": [0]}],
    }
    for parent, constraint in [
        ("chest", {"aim": {"source": bone["rightHand"], "aimAxis": "NegativeY"}}),
        ("rightLowerArm", {"roll": {"source": bone["rightHand"], "rollAxis": "X", "weight": 0.5}}),
        ("hips", {"rotation": {"source": bone["rightUpperArm"], "weight": 0.7}}),
    ]:
        stated = {"VRMC_node_constraint": {"specVersion": "1.0", "constraint": constraint}}
        add(bone[parent], [0.1, 0, 0.1], rotation=[0.5, 0.5, 0.5, 0.5], extensions=stated)
    document["extensionsUsed"] += ["VRMC_springBone", "VRMC_node_constraint"]


def exported(name: str, *command: object) -> tuple[str, list[Gap]]:
    """An export, played as plain glTF, against three-vrm over the same body."""
    file = OUT / f"{name}.glb"
    run(MARIONETTE, *command, "-o", file)
    frames = int(60 * json.loads(run(MARIONETTE, "inspect", file, "--json"))["clips"][-1]["duration"])
    return name, gaps(in_three(file, frames, "plain"), in_three(file, frames, "vrm"), constrained(split(file)[0]))


def shaken(sample: Path) -> tuple[str, list[Gap]]:
    """A sample with no body, whose first node is swung about."""
    document, times = split(sample)[0], np.arange(301) / 60
    waves = np.sin(np.outer(times, [4.1, 2.3, 5.9]))
    turns = np.column_stack([0.15 * waves, np.ones(len(times))])
    is_turned = bool(constrained(document))
    values = turns / np.linalg.norm(turns, axis=1, keepdims=True)
    if not is_turned:
        # Its first node is a spring joint, which only a parent can swing.
        document["nodes"].append({"children": [0]})
        roots = document["scenes"][0]["nodes"]
        roots[roots.index(0)] = len(document["nodes"]) - 1
    for data, kind in [(times, "SCALAR"), (values, "VEC4")]:
        raw = data.astype("<f4").tobytes()
        document["buffers"].append({"byteLength": len(raw), "uri": inline(raw)})
        document["bufferViews"].append({"buffer": len(document["buffers"]) - 1, "byteLength": len(raw)})
        view = len(document["bufferViews"]) - 1
        document["accessors"].append({"bufferView": view, "componentType": 5126, "count": len(times), "type": kind})
    for buffer in document["buffers"][:-2]:
        buffer["uri"] = inline((sample.parent / buffer["uri"]).read_bytes())
    last = len(document["accessors"]) - 1
    channel = {"sampler": 0, "target": {"node": 0 if is_turned else len(document["nodes"]) - 1, "path": "rotation"}}
    document["animations"] = [{"channels": [channel], "samplers": [{"input": last - 1, "output": last}]}]
    file = OUT / sample.name
    file.write_text(json.dumps(document))
    ours = np.array(json.loads(run(ROOT / "target/release/examples/swung_paths", file)), float)
    return sample.name, gaps(ours, in_three(file, len(ours), "vrm"), constrained(document))


def inline(data: bytes) -> str:
    return f"data:application/octet-stream;base64,{base64.b64encode(data).decode()}"


def verdicts() -> Iterator[tuple[str, list[Gap]]]:
    run(MARIONETTE, "export", MANNEQUIN, "-o", OUT / "undressed.glb")
    avatar = edited(OUT / "undressed.glb", "dressed.vrm", dress)
    yield exported("dressed-wave", "perform", avatar, ROOT / "data/scripts/wave.json")
    for dance in sorted(SHARED.glob("motions/*dance*.bvh")):
        for model in [avatar, SHARED / "models/vrm0_godette.vrm"]:
            yield exported(f"{model.stem}-{dance.stem}", "export", dance, "--onto", model)
    yield from map(shaken, sorted(SHARED.glob("vrm-springs/*.gltf")))
