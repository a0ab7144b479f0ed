"""Several puppets in one world."""

import re
from collections.abc import Callable

import numpy as np
import pytest
from test_module import FRAME, REST, RIG, SPOILT

from spring_rig import Anchor, Puppet, Shape, Stage

NAN = (0, np.nan, 0)
KNOB = (0.4, 1.3, 0.3)


def pair(x: float = 1, z: float = 0.6) -> Stage:
    stage = Stage()
    assert [stage.add(Puppet(RIG), place) for place in [(0, 0, 0), (x, 0, z)]] == [0, 1]
    return stage


def run(stage: Stage, frames: int) -> None:
    for _ in range(frames):
        stage.step(FRAME)


@pytest.mark.parametrize(
    ("anchor", "least", "most"),
    [
        (Anchor.ball(1, "right_wrist"), 0, 0.01),
        (Anchor.clasp(1, "right_wrist"), 0.01, 0.25),
        (Anchor.body(1, "right_wrist", (0, 0, 0)), 0, 0.1),
    ],
)
def test_a_link_holds_until_an_actor_leaves(anchor: Anchor, least: float, most: float) -> None:
    stage = pair()
    stage.link(0, "left_wrist", anchor)
    run(stage, 120)
    assert least <= np.linalg.norm(stage.ball(0, "left_wrist") - stage.ball(1, "right_wrist")) < most
    leaver = stage.puppet(0)
    stage.remove(0)
    assert not leaver.is_asleep()
    assert np.allclose([leaver.step(FRAME, REST) for _ in range(300)][-1], REST, atol=0.001)


def test_a_copy_keeps_a_link_that_the_original_ends() -> None:
    stage = pair()
    stage.set_shapes([Shape.sphere(KNOB, 0.02)])
    link = stage.link(0, "left_wrist", Anchor.shape(0, (0, 0, 0)))
    run(stage, 60)
    saved = stage.copy()
    assert [stage.unlink(link), stage.unlink(link)] == [True, False]
    for each, wrist in (stage, RIG.ball(REST, "left_wrist")), (saved, KNOB):
        run(each, 180)
        assert np.allclose(each.ball(0, "left_wrist"), wrist, atol=0.01)


def test_a_puppet_is_driven_in_its_scene_over_its_base() -> None:
    stage, puppet, base, goal = Stage(), Puppet(RIG), REST.copy(), (5.8, 3.2, -0.6)
    actor = stage.add(puppet, (5, 0, 0), (0, 1, 0, 1), 2)
    base[0, 0] = 0.05
    stage.set_base(actor, base)
    run(stage, 1)
    assert np.allclose(stage.pose(actor), base)
    puppet.pull("left_wrist", stage.to_scene(actor, goal))
    run(stage, 120)
    assert np.allclose(stage.ball(actor, "left_wrist"), goal, atol=0.01)


def test_a_thrown_actor_falls_onto_a_shape_and_its_place_follows() -> None:
    stage = pair(-5)
    stage.set_shapes([Shape.plane((0, -1, 0), (0, 1, 0))])
    stage.set_floor(None)
    stage.set_gravity(20)
    stage.puppet(0).set_tone("pelvis", 0)
    stage.puppet(0).throw((4, 0, 0))
    run(stage, 240)
    assert 1000 < sum(-force[1] for _, _, force, _ in stage.reactions()) < 2000
    assert 1 < stage.take_travel(0)[0] == stage.place(0)[0][0]


def test_wind_moves_and_neighbours_reach_an_actor() -> None:
    def lean(frames: int, *directions: Callable[[Stage], None]) -> float:
        stage = pair(0, 0.45)
        run(stage, 1)
        for direct in directions:
            direct(stage)
        run(stage, frames)
        return float(stage.ball(0, "head")[2] - stage.ball(0, "left_ankle")[2])

    def nudge(stage: Stage) -> None:
        stage.move_to(0, (0, 0, -0.05))

    def crowd(stage: Stage) -> None:
        stage.teleport(1, (0, 0, 0.1))

    assert lean(30, lambda stage: stage.set_wind((0, 0, -20))) < -0.01
    assert lean(3, nudge) > 0.001
    assert lean(20, crowd) < -0.001
    assert abs(lean(3, lambda stage: stage.set_inertia(0, 0), nudge)) < 1e-4
    assert abs(lean(20, lambda stage: stage.set_solid(0, False), crowd)) < 1e-4


REFUSALS: dict[str, Callable[[Stage], object]] = {
    "on the stage already, as actor 1": lambda stage: stage.add(stage.puppet(1), (0, 0, 0)),
    "a place needs": lambda stage: stage.add(Puppet(RIG), NAN),
    "a finite rotation": lambda stage: stage.move_to(0, (0, 0, 0), (*NAN, 1)),
    "and a scale": lambda stage: stage.teleport(0, (0, 0, 0), scale=np.nan),
    "actor 7 is not on the stage": lambda stage: stage.remove(7),
    "actor 8 is not on the stage": lambda stage: stage.take_travel(8),
    "the share of inertia": lambda stage: stage.set_inertia(0, np.nan),
    "the base transform of bone 4": lambda stage: stage.set_base(0, SPOILT),
    "the floor": lambda stage: stage.set_floor(np.nan),
    "the gravity": lambda stage: stage.set_gravity(np.nan),
    "the wind": lambda stage: stage.set_wind(NAN),
    "shape 0 needs": lambda stage: stage.set_shapes([Shape.sphere(NAN, 1)]),
    "the anchor's offset": lambda stage: stage.link(0, "left_wrist", Anchor.body(1, "chest", NAN)),
    "the time step": lambda stage: stage.step(np.nan),
}


@pytest.mark.parametrize("words", REFUSALS)
def test_a_bad_call_names_its_fault_and_changes_nothing(words: str) -> None:
    stage, twin = pair(), pair()
    for each in stage, twin:
        each.puppet(0).shove("chest", (0, 0, 20))
    with pytest.raises(ValueError, match=re.escape(words)):
        REFUSALS[words](stage)
    for each in stage, twin:
        run(each, 2)
    assert np.array_equal(stage.pose(0), twin.pose(0))
