"""Builds a character from its bones, drags and shoves it, and checks each frame against what Rust made of that drag.

cargo run --release -p spring-rig-capi --example reference_drag | python replay.py
"""

import sys

import numpy as np

import spring_rig

TOLERANCE_MM = 0.1
CROWD_SIZE = 300


def build_rig(bones: list[list[str]]) -> spring_rig.Rig:
    names = [words[0] for words in bones]
    parents = [int(words[1]) for words in bones]
    rest = [[*map(float, words[2:]), 1, 1, 1] for words in bones]
    return spring_rig.Rig(names, parents, rest)


def drive(puppet: spring_rig.Puppet, verb: str, ball: str, *vector: str) -> None:
    if verb == "pull":
        puppet.pull(ball, [*map(float, vector)])
    elif verb == "shove":
        puppet.shove(ball, [*map(float, vector)])
    else:
        puppet.release(ball)


def main() -> None:
    lines = [line.split() for line in sys.stdin]
    rig = build_rig([words for verb, *words in lines if verb == "bone"])
    base = rig.rest_pose()  # In a game, the clip's pose in each frame.
    crowd = [spring_rig.Puppet(rig) for _ in range(CROWD_SIZE)]

    misses_mm = []
    for verb, *words in lines:
        if verb in ("pull", "shove", "release"):
            for puppet in crowd:
                drive(puppet, verb, *words)
        elif verb == "step":
            seconds, *expected = map(float, words)
            # The first puppet steps alone, is rolled back, and steps again with the others.
            saved = crowd[0].copy()
            alone = crowd[0].step(seconds, base)
            crowd[0] = saved
            poses = spring_rig.step_crowd_parallel(seconds, crowd, base)
            if not (poses == alone).all():
                sys.exit("The crowd differs from a lone puppet.")
            misses_mm.append(1000 * np.linalg.norm(rig.balls(alone) - np.reshape(expected, (-1, 3)), axis=1))

    worst_mm = np.max(misses_mm)
    print(f"{len(misses_mm)} frames; the worst ball is {worst_mm:.4f} mm from Rust's")
    if not worst_mm <= TOLERANCE_MM:
        sys.exit("The replay does not agree with Rust.")


if __name__ == "__main__":
    main()
