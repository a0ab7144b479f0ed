"""What is exported."""

import json
import struct
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from readings import OUT, ROOT, run, shown

MARIONETTE = ROOT / "target/release/marionette"
MANNEQUIN = Path("mannequin")
SHARED = ROOT.parent / "shared/data"
IDLE, WALK, PERFORMED = 0, 1, 2
ODD_NAME = 'a "b" {c}\n\\ d:e/f[1] 名'

Document = dict[str, Any]


@dataclass(frozen=True)
class Case:
    name: str
    source: Path
    clip: int
    onto: Path | None = None
    fps: int = 30
    script: Path | None = None
    """If given, the files are made by performing it, and `source` is the GLB that this gives."""

    @property
    def model(self) -> Path:
        return MANNEQUIN if self.script else self.onto or self.source

    def export(self, extension: str) -> Path:
        file = OUT / f"{self.name}.{extension}"
        if self.script:
            run(MARIONETTE, "perform", self.model, self.script, "-o", file)
        else:
            onto = ["--onto", self.onto] if self.onto else []
            run(MARIONETTE, "export", self.source, "--clip", self.clip, "--fps", self.fps, *onto, "-o", file)
        return file


def split(file: Path) -> tuple[Document, bytes]:
    """A glTF file's JSON, and the chunks after it."""
    data = file.read_bytes()
    if file.suffix == ".gltf":
        return json.loads(data), b""
    end = 20 + struct.unpack_from("<I", data, 12)[0]
    return json.loads(data[20:end]), data[end:]


def edited(glb: Path, name: str, edit: Callable[[Document], None]) -> Path:
    """A copy of a GLB with its JSON changed."""
    document, chunks = split(glb)
    edit(document)
    text = json.dumps(document).encode()
    text += b" " * (-len(text) % 4)
    body = struct.pack("<I4s", len(text), b"JSON") + text + chunks
    (OUT / name).write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body)
    return OUT / name


def name_oddly(document: Document) -> None:
    document["animations"][WALK]["name"] = ODD_NAME
    for node in document["nodes"][1::2]:
        node["name"] += f" {ODD_NAME}"


def make_vrm(document: Document) -> None:
    bones = {name: {"node": node} for name, node in shown(MANNEQUIN, WALK, 1, None).bones.items()}
    face = next(index for index, node in enumerate(document["nodes"]) if node["name"] == "Face")
    targets = document["meshes"][document["nodes"][face]["mesh"]]["extras"]["targetNames"]

    def binds(*names: str) -> Document:
        return {"morphTargetBinds": [{"node": face, "index": targets.index(name), "weight": 1} for name in names]}

    document["extensionsUsed"] = [*document.get("extensionsUsed", []), "VRMC_vrm"]
    avatar = {
        "specVersion": "1.0",
        "meta": {"name": "Mannequin", "authors": ["Marionette"], "licenseUrl": "https://vrm.dev/licenses/1.0/"},
        "humanoid": {"humanBones": bones},
        "expressions": {
            "preset": {"blink": binds("eyeBlinkLeft", "eyeBlinkRight")},
            "custom": {name: binds(name) for name in targets},
        },
    }
    document["extensions"] = {"VRMC_vrm": avatar}


def states_expressions(extensions: Document) -> bool:
    old = extensions.get("VRM", {}).get("blendShapeMaster", {}).get("blendShapeGroups")
    return bool(old or extensions.get("VRMC_vrm", {}).get("expressions"))


def cases() -> Iterator[Case]:
    wave = Case("mannequin-wave", OUT / "mannequin-wave.glb", PERFORMED, fps=60, script=ROOT / "data/scripts/wave.json")
    figure = wave.export("glb")
    yield wave
    yield Case("mannequin-idle", MANNEQUIN, IDLE)
    yield Case("mannequin-odd-names", edited(figure, "odd.glb", name_oddly), WALK)
    yield Case("mannequin-vrm", edited(figure, "avatar.vrm", make_vrm), IDLE)
    if not SHARED.is_dir():
        print(f"There is no {SHARED}, so only the mannequin is checked.")
    for model in sorted(SHARED.glob("models/**/*.*")):
        if model.suffix in (".glb", ".gltf", ".vrm"):
            yield Case(f"{model.stem}-walk", MANNEQUIN, WALK, onto=model)
            if json.loads(run(MARIONETTE, "inspect", model, "--json"))["clips"]:
                yield Case(f"{model.stem}-own", model, 0)
            # A VRM player moves only the expressions that the avatar states.
            if model.suffix == ".vrm" and states_expressions(split(model)[0]["extensions"]):
                yield Case(f"{model.stem}-idle", MANNEQUIN, IDLE, onto=model)
    for model in sorted(SHARED.glob("fbx/*.fbx")):
        yield Case(f"{model.stem}-fbx", MANNEQUIN, WALK, onto=model)
    for motion in sorted(SHARED.glob("motions/*walk.bvh")):
        yield Case(motion.stem, motion, 0)
        yield Case(f"{motion.stem}-on-mannequin", motion, 0, onto=MANNEQUIN)
