"""What a training method hands to the loop, once a round."""

from typing import NamedTuple

from bestmove.games.interface import Floats


class Lesson(NamedTuple):
    positions: Floats  # [N, F], from the game's `encode`
    values: Floats  # [N], what the network should say of each
    figures: dict[str, float]  # the method's own measures of progress, for the learning curve
