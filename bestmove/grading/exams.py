"""The fixed positions on which a game's models are graded."""

import csv
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Generic

import numpy as np

from bestmove.games.interface import A, Game, S
from bestmove.grading.solver import Solution


@dataclass(frozen=True)
class Question(Generic[S, A]):
    state: S
    right: frozenset[A]  # known to keep the best result; none in a lost puzzle


@cache
def questions(game: Game[S, A]) -> tuple[Question[S, A], ...]:
    """A small game's exam is the whole game. Any other's is a file of positions."""
    return tuple(_whole_game(game) if game.small else _from_file(game))


def _from_file(game: Game[S, A]) -> Iterator[Question[S, A]]:
    text = (game.folder / "exam.csv").read_text("utf-8")
    for row in csv.DictReader(text.splitlines()):
        state, winning = game.read(row["state"]), row["winning_actions"].split()
        yield Question(state, frozenset(a for a in game.actions(state) if str(a) in winning))


def _whole_game(game: Game[S, A]) -> Iterator[Question[S, A]]:
    solution = Solution(game)
    for state, value in solution.values.items():
        keeping = (
            action
            for action in game.actions(state)
            if np.sign(solution.worth(state, action)) == np.sign(value)
        )
        yield Question(state, frozenset(keeping))
