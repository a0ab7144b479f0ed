"""What the replay does not reach: the other drives, the forms that arrays come in, and bad input."""

import copy
import multiprocessing
import re
import sys
import threading
from collections.abc import Callable
from typing import Any

import numpy as np
import pytest
from numpy.typing import NDArray

from spring_rig import BALLS, CrowdError, Puppet, Rig, step_crowd, step_crowd_parallel

Floats = NDArray[np.float32]
Step = Callable[..., Floats]

FRAME = 1 / 60
POINT = (0.3, 1.6, 0.4)
LIMBS = ["Arm", "ForeArm", "Hand", "UpLeg", "Leg", "Foot"]
NAMES = ["Hips", "Spine", "Head", *(side + limb for side in ("Left", "Right") for limb in LIMBS)]
PARENTS = [-1, 0, 1, 1, 3, 4, 0, 6, 7, 1, 9, 10, 0, 12, 13]
LEFT = np.array([(0.2, 0.25, 0), (0.3, 0, 0), (0.25, 0, 0), (0.1, -0.05, 0), (0, -0.45, 0), (0, -0.42, 0)])
OFFSETS = np.vstack([[(0, 1, 0), (0, 0.2, 0), (0, 0.4, 0)], LEFT, LEFT * (-1, 1, 1)])
REST = np.hstack([OFFSETS, np.tile((0, 0, 0, 1, 1, 1, 1), (15, 1))])
RIG = Rig(NAMES, PARENTS, REST)
SPOILT = np.where(np.arange(15)[:, None] == 4, np.nan, REST)

either_step = pytest.mark.parametrize("step", [step_crowd, step_crowd_parallel])


def test_a_collapsed_rest_pose_asks_for_frames_and_takes_them() -> None:
    collapsed = np.hstack([np.linalg.norm(OFFSETS, axis=1, keepdims=True) * (1, 0, 0), REST[:, 3:]])
    with pytest.raises(ValueError, match="give a bind pose, or frames"):
        Rig(NAMES, PARENTS, collapsed)
    assert Rig(NAMES, PARENTS, collapsed, frames=[REST, REST]).height == pytest.approx(RIG.height, rel=0.01)


def settle(puppet: Puppet, base: NDArray[Any] = REST) -> Floats:
    return [puppet.step(FRAME, base) for _ in range(240)][-1]


def pulled(point: object = POINT, rig: Rig = RIG) -> Puppet:
    puppet = Puppet(rig)
    puppet.pull("left_wrist", np.asarray(point))
    return puppet


def crowd(size: int = 300) -> list[Puppet]:
    return [pulled((0.002 * index, 1.5, 0.4)) for index in range(size)]


def wrist_is_at(pose: Floats, point: object) -> bool:
    return np.allclose(RIG.ball(pose, "left_wrist"), np.asarray(point), atol=0.002)


def test_a_rig_says_what_it_found() -> None:
    assert (RIG.map["left_wrist"], RIG.map["left_collar"]) == (5, None)
    assert "left_collar" in RIG.warnings[0]
    assert 1.6 < RIG.height < 1.95
    assert np.allclose(RIG.balls(REST)[BALLS.index("left_wrist")], (0.75, 1.45, 0))
    assert np.array_equal(RIG.balls([REST, 2 * REST])[1], RIG.balls(2 * REST))


def test_joints_are_fixed_by_name_or_index() -> None:
    rig = Rig(np.array(NAMES), np.array(PARENTS), REST, fixed={"chest": "Spine", "torso": None, "head": np.int64(2)})
    assert [rig.map[joint] for joint in ("torso", "chest", "head")] == [None, 1, 2]


def test_a_left_handed_scene_in_centimetres_with_z_up_moves_alike() -> None:
    convert = 100 * np.eye(3)[[0, 2, 1]]
    rest = np.hstack([OFFSETS @ convert, REST[:, 3:]])
    rig = Rig(NAMES, [None, *PARENTS[1:]], rest, up=(0, 0, 1), left_handed=True)
    found = rig.balls(settle(pulled(POINT @ convert, rig), rest))
    assert np.allclose(found, RIG.balls(settle(pulled())) @ convert, atol=0.1)


def test_arrays_come_in_any_form() -> None:
    expected = pulled().step(FRAME, RIG.rest_pose())
    forms = [REST, REST.tolist(), np.asfortranarray(REST, np.float32), np.repeat(REST, 2, axis=0)[::2]]
    for base in [*forms, REST.astype(">f4")]:
        assert np.array_equal(pulled().step(FRAME, base), expected)
    assert (expected.dtype.name, expected.shape) == ("float32", (15, 10))


@pytest.mark.parametrize("stays", [False, True])
def test_the_mode_decides_what_a_release_does(stays: bool) -> None:
    puppet = pulled()
    puppet.set_mode("pose" if stays else "live")
    assert wrist_is_at(settle(puppet), POINT)
    puppet.release("left_wrist")
    assert wrist_is_at(settle(puppet), POINT if stays else RIG.ball(REST, "left_wrist"))
    assert (puppet.is_at_rest(), puppet.is_asleep()) == (True, not stays)
    puppet.reset()
    assert np.array_equal(puppet.step(FRAME, REST), RIG.rest_pose())


def test_a_turn_holds_until_it_is_released() -> None:
    puppet, nod = Puppet(RIG), (np.sin(0.15), 0, 0, np.cos(0.15))
    puppet.turn("head", nod)
    assert np.allclose(RIG.orientation(settle(puppet), "head"), nod, atol=0.002)
    puppet.release_turn("head")
    assert np.allclose(settle(puppet), REST, atol=0.001)


def test_a_pin_outweighs_a_pull_and_a_puppet_can_be_switched_off() -> None:
    puppet = Puppet(RIG)
    puppet.pin("left_wrist", POINT)
    puppet.pull("right_wrist", (-3, 1, 0))
    assert wrist_is_at(settle(puppet), POINT)
    puppet.set_enabled(False)
    assert np.allclose(settle(puppet), REST, atol=0.001)


def test_planting_and_quality_reach_the_solver() -> None:
    planted, free, draft = (pulled((3, 1.4, 0)) for _ in range(3))
    free.set_plant_feet(False)
    draft.set_quality("draft")
    assert not np.array_equal(planted.step(0.2, REST), draft.step(0.2, REST))
    assert [wrist_is_at(settle(puppet), (3, 1.4, 0)) for puppet in (planted, free)] == [False, True]


def test_copies_go_on_as_the_original_did() -> None:
    puppet = pulled()
    copies = [puppet.copy(), copy.copy(puppet), copy.deepcopy(puppet)]
    first = puppet.step(FRAME, REST)
    assert all(np.array_equal(each.step(FRAME, REST), first) for each in copies)


@either_step
def test_a_crowd_of_different_bodies_steps_as_its_puppets_do_alone(step: Step) -> None:
    rests = [np.hstack([OFFSETS * size, REST[:, 3:]]) for size in (0.9, 1, 1.1)]
    rigs = [Rig(NAMES, PARENTS, rest) for rest in rests]
    puppets = [pulled((0.002 * index, 1.5, 0.4), rigs[index % 3]) for index in range(300)]
    bases, out = 100 * rests, np.empty((300, 15, 10), np.float32)
    alone = [puppet.copy().step(FRAME, base) for puppet, base in zip(puppets, bases, strict=True)]
    assert step(FRAME, puppets, bases, out=out) is out
    assert np.array_equal(out, alone)
    assert step(FRAME, [], REST).shape == (0, 15, 10)


@either_step
def test_a_bad_base_pose_stops_only_its_own_puppet(step: Step) -> None:
    bases = np.tile(REST, (300, 1, 1))
    bases[[200, 290]] = SPOILT
    with pytest.raises(CrowdError, match="puppet 200: the base transform of bone 4") as caught:
        step(FRAME, crowd(), bases)
    assert caught.value.index == 200
    assert np.array_equal(caught.value.poses[299], crowd()[299].step(FRAME, REST))


@either_step
def test_other_threads_run_during_a_crowd_step(step: Step) -> None:
    puppets, base, out = crowd(), RIG.rest_pose(), np.empty((300, 15, 10), np.float32)
    go, ran = threading.Event(), threading.Event()

    def run() -> None:
        go.wait()
        ran.set()

    thread = threading.Thread(target=run)
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)  # So the other thread runs only if the lock is given up.
    try:
        thread.start()
        go.set()
        for _ in range(1000):
            step(FRAME, puppets, base, out=out)
            if ran.is_set():
                break
        assert ran.is_set()
    finally:
        sys.setswitchinterval(interval)
        thread.join()


def step_on_threads() -> Floats:
    return step_crowd_parallel(FRAME, crowd(), REST)


def test_a_forked_child_gets_threads_of_its_own() -> None:
    expected = step_on_threads()
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert np.array_equal(pool.apply_async(step_on_threads).get(timeout=120), expected)


STACK = np.tile(RIG.rest_pose(), (2, 1, 1))
LONGER = Rig([*NAMES, "Tail"], [*PARENTS, 0], [*REST, REST[1]])
REFUSALS: dict[str, Callable[[Puppet], object]] = {
    "15 names but 14 parents": lambda _: Rig(NAMES, PARENTS[1:], REST),
    "0 names": lambda _: Rig([], [], []),
    "100001 names": lambda _: Rig([""] * 100_001, PARENTS, REST),
    "bone 0 has parent -2": lambda _: Rig(NAMES, [-2, *PARENTS[1:]], REST),
    "its own ancestor": lambda _: Rig(NAMES, [0, *PARENTS[1:]], REST),
    "rest must have the shape [15, 10], not [15, 7]": lambda _: Rig(NAMES, PARENTS, REST[:, :7]),
    "bone 4 has a rest transform": lambda _: Rig(NAMES, PARENTS, SPOILT),
    "not a humanoid": lambda _: Rig(NAMES[:6], PARENTS[:6], REST[:6]),
    "no bone has that name": lambda _: Rig(NAMES, PARENTS, REST, fixed={"head": "Kopf"}),
    "15 bones have that name": lambda _: Rig([""] * 15, PARENTS, REST, fixed={"head": ""}),
    "head is given -1": lambda _: Rig(NAMES, PARENTS, REST, fixed={"head": -1}),
    "up must be finite": lambda _: Rig(NAMES, PARENTS, REST, up=(0, 0, 0)),
    "a pose in the hints": lambda _: Rig(NAMES, PARENTS, REST, bind_pose=SPOILT),
    "frames must have the shape [15, 15, 10]": lambda _: Rig(NAMES, PARENTS, REST, frames=REST),
    "skin_weights must be finite": lambda _: Rig(NAMES, PARENTS, REST, skin_weights=SPOILT[:, 0]),
    "the pose is not finite": lambda _: RIG.balls(SPOILT),
    '"left_hand" is not a ball; choose from pelvis': lambda puppet: puppet.pull("left_hand", POINT),
    '"head_top" is not a joint': lambda puppet: puppet.set_tone("head_top", 1),
    "point must have the shape [3], not [2]": lambda puppet: puppet.pin("head", (1, 2)),
    "impulse must be an array of numbers": lambda puppet: puppet.shove("head", "hard"),
    "the point for head must be finite": lambda puppet: puppet.pull("head", (0, np.nan, 0)),
    "the time step": lambda puppet: puppet.step(-1, REST),
    "the base transform of bone 4": lambda puppet: puppet.step(FRAME, SPOILT),
    "seconds must be finite": lambda puppet: step_crowd(np.nan, [puppet], REST),
    "puppet 1 is in the crowd twice": lambda puppet: step_crowd(FRAME, [puppet, puppet], REST),
    "puppet 1 has 16 bones": lambda puppet: step_crowd(FRAME, [puppet, Puppet(LONGER)], REST),
    "[15, 10] or [1, 15, 10], not [2, 15, 10]": lambda puppet: step_crowd(FRAME, [puppet], STACK),
    "out must have the shape": lambda puppet: step_crowd(FRAME, [puppet], REST, out=STACK),
    "out must be float32": lambda puppet: step_crowd(FRAME, [puppet], REST, out=REST[None]),
    "in C order": lambda puppet: step_crowd(FRAME, [puppet], REST, out=np.asfortranarray(STACK[:1])),
    "overlaps base": lambda puppet: step_crowd(FRAME, [puppet], STACK[0], out=STACK[:1]),
}


@pytest.mark.parametrize("words", REFUSALS)
def test_bad_input_names_its_fault_and_changes_nothing(words: str) -> None:
    puppet = pulled()
    with pytest.raises(ValueError, match=re.escape(words)):
        REFUSALS[words](puppet)
    assert np.array_equal(puppet.step(FRAME, REST), pulled().step(FRAME, REST))
