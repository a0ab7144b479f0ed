"""Exports each case in each format, and holds what other programs read to what Marionette plays."""

import shutil
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

import compare
import fbx
import readings
import secondary
from cases import MANNEQUIN, WALK, Case, Document, cases, edited, split
from readings import BLENDER, OUT, THREE, THREE_VRM, Job, Paths, Shown

Measure = Callable[[Paths, Shown], list[compare.Gap]]
MEASURES: dict[str, Measure] = {
    "glb": compare.of_gltf,
    "gltf": compare.of_gltf,
    "vrma": compare.of_vrma,
    "bvh": compare.of_bvh,
}
VALIDATOR = "validator"


@dataclass(frozen=True)
class Export:
    file: Path
    shown: Shown
    jobs: list[tuple[Job, Measure]]
    original: Path | None
    """The glTF file whose errors it may keep."""

    @property
    def is_gltf(self) -> bool:
        return self.file.suffix != ".bvh"

    def verdicts(self, errors: dict[Path, list[str]]) -> Iterator[tuple[str, bool, str]]:
        """For each reader: its name, whether the file passes, and the figures."""
        if self.is_gltf:
            new = Counter(errors[self.file]) - Counter(errors[self.original] if self.original else [])
            yield VALIDATOR, not new, "; ".join(list(new)[:3]) or "no new error"
        for job, measure in self.jobs:
            seen = job.paths()
            if isinstance(seen, str):
                yield job.reader, False, seen
            else:
                gaps = measure(seen, self.shown)
                yield job.reader, all(gap.passes for gap in gaps), ", ".join(map(str, gaps))


def exports(case: Case) -> Iterator[Export]:
    shown = readings.shown(case.source, case.clip, case.fps, case.onto)
    for extension, measure in MEASURES.items():
        job = Job(BLENDER, case.export(extension), case.fps, len(shown.positions))
        jobs = [(job, measure), (replace(job, reader=THREE), measure)]
        if extension == "vrma" and case.model.suffix == ".vrm":
            jobs.append((replace(job, reader=THREE_VRM, avatar=case.model), compare.of_vrma_on_avatar))
        is_copy = extension in ("glb", "gltf") and case.model.suffix in (".glb", ".gltf", ".vrm")
        if is_copy and "EXT_meshopt_compression" in split(case.model)[0].get("extensionsRequired", []):
            print(f"Blender cannot open {case.model.name} itself, so it is not given {job.file.name}.")
            del jobs[0]
        yield Export(job.file, shown, jobs, case.model if is_copy else None)


def spoilt() -> list[Export]:
    """Files that every reader must fail, to show that each can."""
    glb, _, vrma, bvh = exports(Case("spoilt", MANNEQUIN, WALK))

    def lengthen_forearm(document: Document) -> None:
        document["nodes"][glb.shown.bones["leftHand"]]["translation"][0] += 0.001
        document["accessors"][document["animations"][-1]["samplers"][0]["input"]]["max"] = [99]

    def bend_forearm(document: Document) -> None:
        hand = document["extensions"]["VRMC_vrm_animation"]["humanoid"]["humanBones"]["leftHand"]["node"]
        document["nodes"][hand]["translation"][1] += 0.003
        document["accessors"][0]["max"] = [99]

    edited(glb.file, glb.file.name, lengthen_forearm)
    edited(vrma.file, vrma.file.name, bend_forearm)
    lines = bvh.file.read_text().splitlines()
    first, rest = lines[-2].split(maxsplit=1)
    lines[-2] = f"{float(first) + 0.001} {rest}"
    bvh.file.write_text("\n".join(lines) + "\n")
    return [glb, vrma, bvh]


def report(verdicts: Iterable[tuple[str, list[compare.Gap]]]) -> int:
    """Prints each, and counts those that fail."""
    failures = 0
    for name, gaps in verdicts:
        passes = all(gap.passes for gap in gaps)
        print(f"{'ok  ' if passes else 'FAIL'} {name:60} {', '.join(map(str, gaps))}")
        failures += not passes
    return failures


def main(words: list[str]) -> int:
    shutil.rmtree(OUT, ignore_errors=True)
    OUT.mkdir(parents=True)
    parts = {"fbx-in": fbx.verdicts, "secondary": secondary.verdicts}
    failures = sum(report(verdicts()) for name, verdicts in parts.items() if not words or name in words)
    if words and set(words) <= set(parts):
        return int(failures > 0)
    chosen = [case for case in cases() if not words or any(word in case.name for word in words)]
    if not chosen:
        sys.exit(f"No case has {' or '.join(words)} in its name.")
    sound, wrong = [export for case in chosen for export in exports(case)], spoilt()
    jobs = [job for export in sound + wrong for job, _ in export.jobs]
    files = {file for export in sound + wrong if export.is_gltf for file in (export.file, export.original) if file}
    with ThreadPoolExecutor() as pool:
        blender = pool.submit(readings.play, jobs, in_blender=True)
        readings.play(jobs, in_blender=False)
        errors = readings.validate(files)
        blender.result()

    for export in sound:
        verdicts = list(export.verdicts(errors))
        passes = all(passes for _, passes, _ in verdicts)
        figures = " | ".join(f"{reader}: {figures}" for reader, _, figures in verdicts)
        print(f"{'ok  ' if passes else 'FAIL'} {export.file.name:44} {figures}")
        failures += not passes
    for export in wrong:
        for reader, passes, figures in export.verdicts(errors):
            outcome = "FAIL, missed by" if passes else "ok, caught by"
            print(f"{export.file.name}: {outcome} {reader}: {figures}")
            failures += passes
    print(f"{len(sound)} exports checked, and {len(wrong)} spoilt on purpose; {failures} failures. See {OUT}.")
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
