"""The levels of play, and how each picks its move from a ranking.

A weaker level searches less, and sees the values less sharply. So it often plays a move that is a
little worse, and a bad one only when it has not looked far enough.
"""

import math
from collections.abc import Sequence
from functools import cache
from random import Random
from typing import NamedTuple

from bestmove.errors import InvalidRequest, quote
from bestmove.games.game import AnyGame, Game
from bestmove.games.interface.rules import A, S
from bestmove.games.interface.settings import GameKind
from bestmove.search.answer import Choice
from bestmove.search.two_player.root import narrowed, quick_loss


class Level(NamedTuple):
    share: float  # the most that it searches, as a share of the default budget
    # The softmax temperature. It is divided by the game's length, since each move counts for more
    # in a short game.
    temperature: float
    slips: float  # without `small_mistakes`: the average number of worse moves in a game
    guards: bool  # whether it checks that its move allows no win in one


BEST = "best"
LEVELS = {
    "easy": Level(share=0.008, temperature=2.5, slips=2.8, guards=False),
    "medium": Level(share=0.03, temperature=1.6, slips=1.4, guards=True),
    "hard": Level(share=0.12, temperature=1.0, slips=0.5, guards=True),
    BEST: Level(share=math.inf, temperature=0, slips=0, guards=True),
}
RUNNERS_UP = 3  # how many of the next-best moves a slip chooses among
PLAUSIBLE = 3  # a move more than this many temperatures below the best is never played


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


def margin(game: Game[S, A], state: S, level: str) -> float:
    """How far below the best a level's move may be, if neither side is ahead."""
    if level == "hard" and game.position(state) in _first_positions(game):
        level = "medium"  # for the sake of variety
    return PLAUSIBLE * LEVELS[level].temperature * game.tuning.level_noise / game.length


@cache
def _first_positions(game: AnyGame) -> set[object]:
    """The positions in which either side makes its first move."""
    replies = (game.apply(game.opening, action) for action in game.actions(game.opening))
    return set(map(game.position, (game.opening, *replies)))


def choose(
    game: Game[S, A],
    state: S,
    ranking: Sequence[Choice[A]],
    level: str,
    seed: int | None,
    *,
    searched: bool,
) -> Choice[A]:
    """Pick a level's move. Unless it has `searched`, the best level goes by the network alone."""
    if level == BEST and seed is None:
        return ranking[0]
    # The position is part of the random seed, so that a client's one `seed` serves a whole game.
    rng = Random(f"{seed or 0}:{game.write(state)}")
    equal, settings = _equals(game, state, ranking), LEVELS[level]
    if level == BEST or _is_clear(game, ranking[0]):
        liked = [rng.choice(equal)]
    elif game.tuning.small_mistakes:
        liked = _by_softmax(ranking, margin(game, state, level), rng)
    else:  # a move either keeps the result or loses it, so there are no small mistakes to make
        others = [each for each in ranking if each not in equal][:RUNNERS_UP]
        slipping = others if rng.random() < settings.slips / game.length else []
        liked = [*rng.sample(slipping, len(slipping)), rng.choice(equal)]
    guards = game.players and settings.guards and (searched or level != BEST)
    if not guards or _is_clear(game, ranking[0]):
        return liked[0]
    safe = (x for x in (*liked, *ranking) if not quick_loss(game, state, x.action))
    return next(safe, liked[0])


def _is_clear(game: AnyGame, best: Choice[A]) -> bool:
    """Whether the best move is a proven win or loss; in a puzzle, only if it is the last move."""
    return best.proven in ("win", "loss") and (bool(game.players) or len(best.line) == 1)


def _equals(game: Game[S, A], state: S, ranking: Sequence[Choice[A]]) -> list[Choice[A]]:
    """The choices that are as good as the best, and their mirror images."""

    def result(choice: Choice[A]) -> S:
        return game.canonical(game.apply(state, choice.action))

    alike = [choice for choice in ranking if choice.worth == ranking[0].worth]
    if game.kind == GameKind.LARGE:
        return alike
    best = set(map(result, alike))
    return [choice for choice in ranking if result(choice) in best]


def _by_softmax(ranking: Sequence[Choice[A]], within: float, rng: Random) -> list[Choice[A]]:
    """The plausible moves, in the order of their values with Gumbel noise added to each."""
    top = ranking[0].value
    reach = narrowed(within, top)

    def felt(choice: Choice[A]) -> float:
        return choice.value - reach / PLAUSIBLE * math.log(rng.expovariate(1) or 1)

    near = [x for x in ranking if x.exact and x.value >= top - reach and x.proven != "loss"]
    return sorted(near or ranking[:1], key=felt, reverse=True)
