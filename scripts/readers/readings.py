"""Runs the readers, and loads what they saw."""

import json
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

ROOT = Path(__file__).resolve().parents[2]
TOOLS = ROOT / "target/check-exports"
OUT = TOOLS / "out"

Array = NDArray[np.float64]

BLENDER, THREE, THREE_VRM = "Blender", "three.js", "three-vrm"


@dataclass(frozen=True)
class Paths:
    names: list[str]
    positions: Array
    """By frame, joint and axis."""
    weights: Array
    """By frame and morph target."""


@dataclass(frozen=True)
class Shown(Paths):
    """What Marionette itself plays. Its joints are the model's nodes."""

    height: float
    axes: Array
    bones: dict[str, int]
    joints: list[int]
    """The nodes that carry no mesh."""


@dataclass(frozen=True)
class Job:
    reader: str
    file: Path
    fps: int
    frames: int
    avatar: Path | None = None
    """The VRM that a VRM animation is played on."""

    @property
    def result(self) -> Path:
        return self.file.with_name(f"{self.file.name}.{self.reader}.json")

    def paths(self) -> Paths | str:
        """What the reader saw, or why it refused the file."""
        seen = json.loads(self.result.read_text())
        if "error" in seen:
            return str(seen["error"])
        return Paths(seen["names"], np.array(seen["positions"], float), np.array(seen["weights"], float))


def run(*command: object) -> str:
    done = subprocess.run([str(word) for word in command], cwd=ROOT, capture_output=True, text=True)
    if done.returncode != 0:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{done.stderr}")
    return done.stdout


def shown(source: Path, clip: int, fps: int, onto: Path | None) -> Shown:
    seen = json.loads(run(ROOT / "target/release/examples/joint_paths", source, clip, fps, *filter(None, [onto])))
    positions, weights, axes = (np.array(seen[key], float) for key in ("positions", "weights", "axes"))
    return Shown(seen["names"], positions, weights, seen["height"], axes, seen["bones"], seen["joints"])


def validate(files: set[Path]) -> dict[Path, list[str]]:
    return {Path(file): errors for file, errors in json.loads(run("node", TOOLS / "validate.js", *files)).items()}


def play(jobs: list[Job], in_blender: bool) -> None:
    """Does the jobs of one program in one process, since each is slow to start."""
    listing = OUT / ("blender.json" if in_blender else "three.json")
    own = [{**vars(job), "result": job.result} for job in jobs if (job.reader == BLENDER) == in_blender]
    listing.write_text(json.dumps(own, default=str))
    if in_blender:
        run(sys.executable, "-B", Path(__file__).with_name("in_blender.py"), listing)
    else:
        run("node", TOOLS / "in_three.js", listing)
