"""Weight, wind, falls and solid shapes."""

import re
from collections.abc import Callable, Sequence

import numpy as np
import pytest
from test_module import FRAME, REST, RIG, SPOILT, Floats, pulled

from spring_rig import Puppet, Shape

NAN = (0, np.nan, 0)
BALL = Shape.sphere((0, 1, 0), 1)


def play(puppet: Puppet, frames: int, shapes: Sequence[Shape] = ()) -> Floats:
    pose = RIG.rest_pose()
    for _ in range(frames):
        puppet.meet(FRAME, pose, shapes)
        pose = puppet.step(FRAME, REST)
    return pose


@pytest.mark.parametrize(
    ("prepare", "lowest", "highest"),
    [
        (lambda puppet: puppet.set_floor(RIG.floor), 0, 0.5),
        (lambda puppet: puppet.set_floor(-1), -1, -0.5),
        (lambda puppet: puppet.set_floor(None), -20, -3),
        (lambda puppet: puppet.set_gravity(0), 0.7, 2),
    ],
)
def test_a_limp_body_falls_to_its_floor(prepare: Callable[[Puppet], None], lowest: float, highest: float) -> None:
    puppet = Puppet(RIG)
    prepare(puppet)
    puppet.set_tone("pelvis", 0)
    assert lowest < RIG.ball(play(puppet, 90), "pelvis")[1] < highest


def test_wind_and_acceleration_bend_the_body() -> None:
    blown, reseeded, jolted = (Puppet(RIG) for _ in range(3))
    blown.set_wind((20, 0, 0))
    reseeded.set_wind((20, 0, 0), seed=1)
    jolted.set_acceleration((-2, 0, 0))
    leans = {RIG.ball(play(puppet, 30), "head")[0] for puppet in (blown, reseeded, jolted)}
    assert len(leans) == 3
    assert min(leans) > 0.01


@pytest.mark.parametrize("balance", [True, False])
def test_a_hard_shove_fells_a_body_that_has_balance(balance: bool) -> None:
    puppet = Puppet(RIG)
    puppet.set_balance(balance)
    puppet.shove("chest", (0, 0, -200))
    play(puppet, 60)
    assert puppet.is_down() == balance


def test_a_solid_body_keeps_its_hand_out_of_its_trunk() -> None:
    solid, hollow = pulled((0, 1.2, 0.03)), pulled((0, 1.2, 0.03))
    solid.set_collide(True)
    poses = [play(puppet, 90) for puppet in (solid, hollow)]
    gaps = [np.linalg.norm(RIG.ball(pose, "left_wrist") - RIG.ball(pose, "torso")) for pose in poses]
    assert gaps[0] > gaps[1] + 0.03


def test_a_thrown_body_gets_up_where_its_travel_says() -> None:
    puppet = Puppet(RIG)
    puppet.throw((4, 2, 0))
    pelvis, travel = RIG.ball(play(puppet, 900), "pelvis"), puppet.take_travel()
    assert travel[0] > 1
    assert np.allclose(pelvis - travel, (0, 1, 0), atol=0.01)
    assert np.allclose(play(puppet, 1), REST, atol=0.01)


@pytest.mark.parametrize(
    "wall",
    [
        Shape.sphere((9.85, 1.4, 0), 9),
        Shape.capsule([(9.85, 1.4, -1), (9.85, 1.4, 9)], 9),
        Shape.cuboid((1.85, 0, 0), (3, 3, 1), (0, 1, 0, 1)),
        Shape.plane((0.85, 0, 0), (-1, 0, 0)),
    ],
)
def test_a_shape_stops_a_hand_and_the_pull_strains(wall: Shape) -> None:
    puppet = pulled((1.5, 1.4, 0))
    capsules = RIG.capsules(play(puppet, 60, [wall]))
    ends, radius = capsules["left_wrist"]
    assert ends[:, 0].max() + radius == pytest.approx(0.85, abs=0.015)
    assert "neck" not in capsules
    assert puppet.effort("left_wrist")[0] > 50


REFUSALS: dict[str, Callable[[Puppet], object]] = {
    "the floor must be finite": lambda puppet: puppet.set_floor(np.nan),
    "the gravity must be finite": lambda puppet: puppet.set_gravity(np.nan),
    "the wind's velocity": lambda puppet: puppet.set_wind(NAN),
    "its gusts from 0 to 1": lambda puppet: puppet.set_wind((1, 0, 0), gusts=np.nan),
    "the acceleration must be finite": lambda puppet: puppet.set_acceleration(NAN),
    "the velocity must be finite": lambda puppet: puppet.throw(NAN),
    "the pose is not finite": lambda _: RIG.capsules(SPOILT),
    "ends must have the shape [2, 3]": lambda _: Shape.capsule((0, 1, 0), 1),
    "the time step": lambda puppet: puppet.meet(np.nan, REST, [BALL]),
    "the last pose": lambda puppet: puppet.meet(FRAME, SPOILT, [BALL]),
    "shape 1 needs a centre": lambda puppet: puppet.meet(FRAME, REST, [BALL, Shape.sphere(NAN, 1)]),
    "needs a velocity": lambda puppet: puppet.meet(FRAME, REST, [BALL.replace(velocity=NAN)]),
    "and a spin": lambda puppet: puppet.meet(FRAME, REST, [BALL.replace(spin=NAN)]),
    "needs a mass": lambda puppet: puppet.meet(FRAME, REST, [BALL.replace(mass=np.nan)]),
    "needs a friction": lambda puppet: puppet.meet(FRAME, REST, [BALL.replace(friction=np.nan)]),
}


@pytest.mark.parametrize("words", REFUSALS)
def test_bad_surroundings_name_their_fault_and_change_nothing(words: str) -> None:
    puppet = pulled()
    with pytest.raises(ValueError, match=re.escape(words)):
        REFUSALS[words](puppet)
    assert np.array_equal(puppet.step(FRAME, REST), pulled().step(FRAME, REST))
