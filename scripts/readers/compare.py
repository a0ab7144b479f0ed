"""Measures how far a reader's joints are from Marionette's."""

import re
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from readings import Array, Paths, Shown

ADULT_MM = 1750.0
MOST_MM = 0.5
MOST_DEGREES = 0.5
MOST_WEIGHT = 0.001
# A VRM player scales the hips' path by their height over y = 0, and an avatar's soles are seldom exactly there.
MOST_MM_ON_AVATAR = 5.0

FINGERS = [[f"{finger}{part}" for part in ("Proximal", "Intermediate", "Distal")] for finger in ("Index", "Little")]
CHAINS = [
    ["UpperArm", "LowerArm", "Hand"],
    ["UpperLeg", "LowerLeg", "Foot", "Toes"],
    ["ThumbMetacarpal", "ThumbProximal", "ThumbDistal"],
    *FINGERS,
]
LIMBS = [(side + a, side + b) for side in ("left", "right") for chain in CHAINS for a, b in pairwise(chain)]


@dataclass(frozen=True)
class Gap:
    size: float
    most: float
    unit: str

    @property
    def passes(self) -> bool:
        return self.size <= self.most

    def __str__(self) -> str:
        return f"{self.size:.3f}{self.unit}" + ("" if self.passes else f" (over {self.most})")


def millimetres(a: Array, b: Array, shown: Shown) -> Array:
    """The widest distance over all frames, as on an adult."""
    return np.asarray(np.linalg.norm(a - b, axis=-1).max(axis=0) * ADULT_MM / shown.height)


def of_gltf(seen: Paths, shown: Shown, most: float = MOST_MM) -> list[Gap]:
    """Nodes keep their indices. One that only carries a mesh is no joint, and readers move it as they like."""
    gaps = [Gap(millimetres(seen.positions, shown.positions, shown)[shown.joints].max(), most, " mm")]
    if shown.weights.size:
        alike = seen.weights.shape == shown.weights.shape
        gaps.append(Gap(np.abs(seen.weights - shown.weights).max() if alike else np.inf, MOST_WEIGHT, " of a weight"))
    return gaps


def of_bvh(seen: Paths, shown: Shown) -> list[Gap]:
    """Each joint follows the node of its name or, if it was renamed, some node. Every bone is followed by a joint."""
    count = len(shown.names)
    # A root that is added above several stands at the origin.
    nodes = np.concatenate([shown.positions, np.zeros_like(shown.positions[:, :1])], axis=1)
    apart = np.array([millimetres(seen.positions[:, [joint]], nodes, shown) for joint in range(len(seen.names))])
    for joint, name in enumerate(seen.names):
        if name in shown.names:
            apart[joint, [node for node in range(count) if shown.names[node] != name]] = np.inf
    # These joints are added to carry a bone's position channels, and stand for no node.
    real = [name in shown.names or not re.fullmatch(r"slide(_\d+)?", name) for name in seen.names]
    return [
        Gap(max(apart[real].min(axis=1).max(), apart.min(axis=0)[list(shown.bones.values())].max()), MOST_MM, " mm")
    ]


def of_vrma(seen: Paths, shown: Shown) -> list[Gap]:
    """Its skeleton is its own, in metres and facing +Z, so what must agree is where the bones point."""
    return [turned(seen.positions, {name: joint for joint, name in enumerate(seen.names)}, shown, shown.axes)]


def of_vrma_on_avatar(seen: Paths, shown: Shown) -> list[Gap]:
    return [turned(seen.positions, shown.bones, shown, np.eye(3)), *of_gltf(seen, shown, MOST_MM_ON_AVATAR)]


def turned(positions: Array, bones: dict[str, int], shown: Shown, axes: Array) -> Gap:
    angles = []
    for start, end in (limb for limb in LIMBS if set(limb) <= shown.bones.keys()):
        wanted = (shown.positions[:, shown.bones[end]] - shown.positions[:, shown.bones[start]]) @ axes.T
        # A VRM animation only turns bones. A limb is aimed at its end, but a foot is not tilted to follow shifted toes.
        lengths = np.linalg.norm(wanted, axis=-1)
        if end.endswith("Toes") and np.ptp(lengths) > 1e-4 * lengths.mean():
            continue
        found = positions[:, bones[end]] - positions[:, bones[start]]
        angles.append(np.arctan2(np.linalg.norm(np.cross(wanted, found), axis=-1), (wanted * found).sum(axis=-1)))
    return Gap(float(np.degrees(np.max(angles))), MOST_DEGREES, "°")
