"""Whole characters, and files. They run in the folder that the world crate's example reference_script wrote."""

import re
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pytest
from test_module import NAMES, PARENTS, POINT, REST

from spring_rig import BALLS, Character, Clip, Rig, Shape, World

MANNEQUIN = Character("mannequin")
WALK = next(clip for clip in MANNEQUIN.clips if clip.name == "Walk")


def alone(rig: Rig = MANNEQUIN) -> World:
    world = World()
    world.add(rig)
    return world


def test_the_reference_script_plays_as_in_rust(capsys: pytest.CaptureFixture[str]) -> None:
    world = World.of_script(Path("script.json").read_text(), [Character("mannequin.glb")] * 2)
    frames, misses_mm = np.loadtxt("frames.txt").reshape(-1, 2, 3 * len(BALLS) + 1), []
    for frame in frames:
        world.step(1 / 60)
        for actor, expected in enumerate(frame):
            balls = np.array([world.ball(actor, ball) for ball in BALLS])
            misses_mm.append(1000 * np.linalg.norm(balls - expected[:-1].reshape(-1, 3), axis=1))
            assert world.weights(actor).sum() == pytest.approx(expected[-1], abs=1e-4)
    with capsys.disabled():
        print(f"\nThe script: {len(frames)} frames; the worst ball is {np.max(misses_mm):.4f} mm from Rust's")
    assert np.max(misses_mm) <= 0.1
    assert frames[..., -1].max() > 0.5


def test_one_who_is_spoken_to_joins_and_waits_its_turn() -> None:
    world = alone()
    world.add(MANNEQUIN, [0, 0, 1.1], [0, 1, 0, 0], name="bo")
    world.apply(0, {"say": "Is that you?", "to": "bo"})
    world.apply(1, {"say": "Yes."})
    world.step(5)
    turns = [(event["who"], event["event"]) for event in world.events() if event["event"].endswith("_turn")]
    assert turns == [("0", "takes_turn"), ("0", "gives_turn"), ("bo", "takes_turn"), ("bo", "gives_turn")]


def test_a_hosts_own_face_smiles_and_speaks_over_its_base() -> None:
    world = alone(Rig(NAMES, PARENTS, REST, morph_targets=["jawOpen", "mouthSmileLeft"]))
    world.set_base(0, REST, [0.25, 0])
    world.step(0.1)
    assert world.weights(0).tolist() == [0.25, 0]
    world.apply(0, {"string": "smile", "until": 9})
    world.step(1)
    assert world.weights(0)[1] == world.face(0)["mouthSmileLeft"] > 0.3

    at = np.arange(8000)
    world.hear(0, np.sin(at * 0.2) * np.sin(at / 600), 8000)
    jaws = []
    for _ in range(20):
        world.step(0.05)
        jaws.append(world.weights(0)[0])
    assert max(jaws) > 0.4


def test_actions_take_arrays_and_names_and_a_copy_plays_alike() -> None:
    world = alone()
    bo = world.add(MANNEQUIN, (0.8, 0, 0.5), name="bo")
    world.apply(0, {"drag": "left_wrist", "to": np.array(POINT), "until": np.float32(5)})
    world.apply(0, '{"who": "bo", "link": "right_wrist", "to": {"who": "0", "ball": "left_wrist"}}')
    world.step(1)
    saved = world.copy()
    for each in world, saved:
        each.step(1)
    assert np.allclose([world.ball(0, "left_wrist"), world.ball(bo, "right_wrist")], POINT, atol=0.02)
    assert np.array_equal(world.pose(bo), saved.pose(bo))


def test_a_character_is_placed_felled_against_scenery_and_followed() -> None:
    world = alone()
    world.set_scenery([Shape.plane((0, 0, -1), (0, 0, 1))])
    world.move_to(0, (5, 0, 0), teleport=True)
    world.play({"version": 1, "duration": 1, "actions": [{"shove": "chest", "impulse": [0, 0, -300]}]}, [0])
    world.step(10)
    travel = world.take_travel(0)
    assert -1 < travel[2] < -0.1
    assert np.allclose(world.place(0)[0] - travel, (5, 0, 0), atol=1e-5)


@pytest.mark.parametrize("suffix", ["glb", "bvh", "vrma"])
def test_a_clip_is_exported_read_and_retargeted_back(suffix: str, tmp_path: Path) -> None:
    WALK.export(tmp_path / f"walk.{suffix}")
    back = Character(tmp_path / f"walk.{suffix}").clips[-1].retarget(MANNEQUIN)
    assert back.duration == pytest.approx(WALK.duration, abs=0.02)
    assert np.allclose(MANNEQUIN.balls(back.sample(0.3)[0]), MANNEQUIN.balls(WALK.sample(0.3)[0]), atol=0.02)


def test_a_performance_becomes_a_file_with_its_face(tmp_path: Path) -> None:
    world, poses, weights = alone(), [], []
    world.apply(0, {"string": "laugh"})
    for _ in range(31):
        world.step(1 / 30)
        poses.append(world.pose(0))
        weights.append(world.weights(0))
    Clip(MANNEQUIN, poses, weights, fps=30, name="Laugh").export(tmp_path / "laugh.glb")
    read = Character(tmp_path / "laugh.glb")
    pose, face = read.clips[-1].sample(1)
    assert (read.clips[-1].name, read.bones, read.morph_targets) == ("Laugh", MANNEQUIN.bones, MANNEQUIN.morph_targets)
    assert np.allclose(pose, poses[-1], atol=1e-5)
    assert np.allclose(face, weights[-1], atol=1e-5)
    assert face.max() > 0.3


def test_a_file_that_is_missing_or_was_read_is_an_os_error(tmp_path: Path) -> None:
    with pytest.raises(OSError, match=r"absent\.glb: cannot read it"):
        Character(tmp_path / "absent.glb")
    WALK.export(tmp_path / "walk.bvh")
    with pytest.raises(OSError, match="not replaced"):
        Character(tmp_path / "walk.bvh").clips[0].export(tmp_path / "walk.bvh")


STILL = MANNEQUIN.rest_pose()
REFUSALS: dict[str, Callable[[World], object]] = {
    "wave": lambda world: world.apply(0, {"string": "wav"}),
    "cannot be written as JSON": lambda world: world.apply(0, {"look": {1, 2, 3}}),
    "not JSON compliant": lambda world: world.apply(0, {"look": [0, np.nan, 0]}),
    "actor 1": lambda world: world.pose(1),
    "weights must have the shape": lambda world: world.set_base(0, STILL, [1]),
    "samples must have the shape [9], not [9, 2]": lambda world: world.hear(0, np.zeros((9, 2)), 8000),
    "2 different characters": lambda world: world.play({"version": 1, "duration": 1, "others": [{"name": "b"}]}, [0]),
    "seconds": lambda world: world.step(-1),
    "poses must have the shape": lambda _: Clip(MANNEQUIN, STILL),
    "poses must be finite": lambda _: Clip(MANNEQUIN, [STILL * np.nan]),
    "an fps from": lambda _: Clip(MANNEQUIN, [STILL], fps=0),
    '"fbx" is not a format': lambda _: WALK.export("walk.fbx", format="fbx"),
    "only .glb": lambda _: Character("frames.txt"),
}


@pytest.mark.parametrize("words", REFUSALS)
def test_bad_input_names_its_fault_and_changes_nothing(words: str) -> None:
    world = alone()
    with pytest.raises(ValueError, match=re.escape(words)):
        REFUSALS[words](world)
    world.step(1)
    assert np.array_equal(world.pose(0), STILL)


def test_it_walks_to_a_spot_and_stands_on_the_hosts_ground() -> None:
    world = alone()
    world.apply(0, {"walk": [{"to": np.array([1, 0, 2])}]})
    world.step(0.5)
    assert world.status(0)["doing"] == "walking"
    assert world.status(0)["to"] == pytest.approx([1, 0, 2], abs=0.01)
    world.step(5)
    assert world.status(0)["doing"] == "standing"
    assert world.take_travel(0) == pytest.approx([1, 0, 2], abs=0.1)

    world.apply(0, {"ground": [{"height": 0.2}, {"height": 0, "normal": [0, 1, 0]}]})
    world.step(2)
    assert world.ball(0, "left_ankle")[1] - world.ball(0, "right_ankle")[1] == pytest.approx(0.2, abs=0.005)
