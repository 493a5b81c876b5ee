"""Measures a user's game by random play, so that its search and its training fit its size."""

import sys
from collections.abc import Callable, Iterator
from functools import cache
from random import Random
from statistics import fmean
from types import FrameType
from typing import Any, NamedTuple

from bestmove.games.interface.rules import LONGEST_GAME, A, Rules, S

SAMPLE_GAMES = 20


class GameShape(NamedTuple):
    plies: float  # in an average game
    branching: float  # the actions in an average position


def random_game(game: Rules[S, A], seed: int) -> Iterator[tuple[S, list[A]]]:
    """The open positions of a random game, with their actions."""
    state, rng = game.opening, Random(seed)
    for _ in range(LONGEST_GAME):
        if not (actions := game.actions(state)):
            return
        yield state, actions
        state = game.apply(state, actions[int(rng.random() * len(actions))])


@cache
def measure_shape(game: Rules[S, A]) -> GameShape:
    games = (random_game(game, seed) for seed in range(SAMPLE_GAMES))
    widths = [len(actions) for each in games for _, actions in each]
    return GameShape(len(widths) / SAMPLE_GAMES, fmean(widths))


def count_lines(work: Callable[[], object]) -> int:
    """How many lines of Python the work runs. Unlike its time, that is the same on any machine."""
    lines = 0

    def trace(frame: FrameType, event: str, argument: object) -> Any:
        nonlocal lines
        lines += 1
        return trace

    before = sys.gettrace()
    sys.settrace(trace)
    try:
        work()
    finally:
        sys.settrace(before)
    return lines
