"""The seeded openings from which a match's pairs of games start."""

from collections.abc import Hashable
from functools import lru_cache
from random import Random
from typing import Any, Generic

from bestmove.games.game import AnyGame, Game
from bestmove.games.interface.rules import A, S
from bestmove.matches.baselines import Material
from bestmove.search import best_move

PLIES, SMALL_PLIES = 4, 1  # an opening's length; a small game is decided after a few plies
TRIES = 8  # attempts at an opening of one length, before trying one ply more
LONGEST = 12  # plies
LEVEL_BUDGET = 200  # positions, to see whether either side wins material or the game


class Openings(Generic[S, A]):
    """Random openings, each of which leads to a balanced position that no other pair has.

    Players that never vary would repeat a pair's games, which would then count twice. An opening
    that the same side always wins says nothing. Small games have too few positions for either rule.
    """

    def __init__(self, game: Game[S, A], seed: int) -> None:
        self._game, self._rng, self._counter = game, Random(f"openings:{seed}"), Material(game)
        self._made: list[list[A]] = []
        self._seen: set[Hashable] = set()

    def __getitem__(self, pair: int) -> list[A]:
        while len(self._made) <= pair:
            self._made.append(self._next())
        return self._made[pair]

    def _next(self) -> list[A]:
        if not self._game.small:
            for plies in range(PLIES, LONGEST + 1):
                for _ in range(TRIES):
                    actions, state = self._at_random(plies)
                    if (position := self._game.position(state)) not in self._seen:
                        self._seen.add(position)
                        if self._is_level(state):
                            return actions
        return self._at_random(SMALL_PLIES)[0]

    def _at_random(self, plies: int) -> tuple[list[A], S]:
        state, actions = self._game.opening, list[A]()
        while len(actions) < plies and (legal := self._game.actions(state)):
            actions.append(legal[int(self._rng.random() * len(legal))])
            state = self._game.apply(state, actions[-1])
        return actions, state

    def _is_level(self, state: S) -> bool:
        chosen = best_move(self._counter, state, budget=LEVEL_BUDGET, lines=1).chosen
        return chosen is not None and chosen.value == 0


@lru_cache(maxsize=8)
def openings(game: AnyGame, seed: int) -> Openings[Any, Any]:
    return Openings(game, seed)
