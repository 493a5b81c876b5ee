"""The network and the positions that every contender is given."""

import random
from collections.abc import Iterator
from itertools import islice

from bestmove import find_game, load_network

GAME = find_game("solitaire")
NETWORK = load_network(GAME)


def fresh(count: int, depths: range = range(4, 21)) -> list[int]:
    """Open positions after some random moves, no two alike, and the same in every run."""
    return list(islice(_wander(depths), count))


def following(state: int) -> list[int]:
    return [GAME.apply(state, action) for action in GAME.actions(state)]


def _wander(depths: range) -> Iterator[int]:
    rng, seen = random.Random(0), set()
    while True:
        state = GAME.opening
        for depth in range(1, depths.stop):
            if GAME.outcome(state := GAME.apply(state, rng.choice(GAME.actions(state)))):
                break
            if depth in depths and state not in seen:
                seen.add(state)
                yield state
