"""Picks the move to play from a ranking: one of the best, or at a weaker level sometimes not."""

from collections.abc import Sequence
from random import Random

from bestmove.errors import InvalidRequest, quote
from bestmove.games.interface import A, Game, S
from bestmove.search.answer import Choice

BEST = "best"
LEVELS = {"easy": 2.8, "medium": 1.4, "hard": 0.5, BEST: 0}
"""How many moves of a game each level picks at random, on average, from those that are not best."""


def settle_level(level: str | None) -> str:
    """The level that was asked for, in either case, or else the best."""
    settled = BEST if level is None else level.strip().lower()
    if settled not in LEVELS:
        raise InvalidRequest(f"There is no level {quote(level)}. Choose from {', '.join(LEVELS)}.")
    return settled


def settle_seed(seed: int | None) -> int | None:
    """A client's seed, if it fits 64 bits, signed or not. JSON tools round a longer one."""
    if seed is not None and not -(2**63) <= seed < 2**64:
        raise InvalidRequest(f"A `seed` is a whole number of up to 64 bits, not {quote(seed)}.")
    return seed


def choose(
    game: Game[S, A], state: S, ranking: Sequence[Choice[A]], level: str, seed: int | None
) -> Choice[A]:
    if level == BEST and seed is None:
        return ranking[0]

    def result(choice: Choice[A]) -> S:
        return game.canonical(game.apply(state, choice.action))

    def worth(choice: Choice[A]) -> object:
        return choice.value, choice.proven and (choice.proven, len(choice.line))  # sooner is better

    best = {result(choice) for choice in ranking if worth(choice) == worth(ranking[0])}
    equal = [choice for choice in ranking if result(choice) in best]
    worse = [choice for choice in ranking if choice not in equal]
    # The position is part of the random seed, so that a client's one `seed` serves a whole game.
    rng = Random(f"{seed or 0}:{game.write(state)}")
    slips = rng.random() < LEVELS[level] / game.length
    return rng.choice(worse if slips and worse else equal)
