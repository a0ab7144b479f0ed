"""Holds our reading of FBX files to Blender's."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from cases import MANNEQUIN, MARIONETTE, SHARED
from compare import Gap
from readings import OUT, Shown, run, shown

MOST_MM = 1.0


def gap(ours: Shown, frames: list[dict[str, list[float]]]) -> Gap:
    """Between bones of the same name, at the file's own size."""
    names = [name for name in frames[0] if ours.names.count(name) == 1]
    if len(names) < len(ours.bones) or abs(len(frames) - len(ours.positions)) > 1:
        return Gap(np.inf, MOST_MM, " mm")
    theirs = np.array([[frame[name] for name in names] for frame in frames])[: len(ours.positions)]
    same = ours.positions[: len(theirs), [ours.names.index(name) for name in names]]
    return Gap(1000 * np.linalg.norm(theirs - same, axis=-1).max(), MOST_MM, " mm")


def verdicts() -> Iterator[tuple[str, list[Gap]]]:
    figure, result = OUT / "for-blender.glb", OUT / "fbx.json"
    run(MARIONETTE, "export", MANNEQUIN, "-o", figure)
    files = [OUT / "blenders.fbx", *sorted(SHARED.glob("fbx/*.fbx"))]
    run(sys.executable, "-B", Path(__file__).with_name("fbx_in_blender.py"), result, figure, *files)
    for file, seen in json.loads(result.read_text()).items():
        clips = [clip["name"] for clip in json.loads(run(MARIONETTE, "inspect", file, "--json"))["clips"]]
        for name, frames in seen["clips"].items():
            found = gap(shown(file, clips.index(name), seen["fps"], None), frames) if name in clips else None
            yield f"{Path(file).name} {name}", [found or Gap(np.inf, MOST_MM, " mm")]
