"""Plays a round's games on several cores, and gathers their training data."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain
from typing import Generic, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bestmove.cores import allowed_cores
from bestmove.games.game import Game
from bestmove.games.interface.encoding import Floats
from bestmove.games.interface.rules import A, S
from bestmove.grading.exams import held_out
from bestmove_training.learners import RoundReport, StoredRows, TrainingData, game_figures
from bestmove_training.two_player.forking import map_in_forks

PASSES = 2  # a position costs far more to play than to learn
MOST_SERIES = 64  # of games that are played one after another, and so the most cores that they use


def own_cores() -> int:
    """This process's share of the cores, which under torchrun several processes share."""
    return max(1, allowed_cores() // int(os.environ.get("LOCAL_WORLD_SIZE", "1")))


def held_out_rows(game: Game[S, A]) -> set[bytes]:
    """The positions to keep out of training, as stored rows, which also match swapped colours."""
    rows = game.encode(held_out(game))
    images = [rows, *(rows[:, order] for order in game.row_symmetries)]
    return {row.tobytes() for image in images for row in StoredRows.of(game, image).stored}


class LabelledGame(NamedTuple, Generic[S]):
    targets: Sequence[tuple[S, float]]  # for the side to move
    plies: int
    outcome: str


class _Lesson(NamedTuple):
    rows: NDArray[np.generic]
    values: Floats
    plies: int
    outcome: str


class GamePool(Generic[S, A]):
    """Plays games on several cores. Each has its own generator, so their number changes nothing."""

    def __init__(self, game: Game[S, A], cores: int) -> None:
        self.game, self.cores, self.held_out = game, cores, held_out_rows(game)

    def play(
        self,
        play_one: Callable[[np.random.Generator], LabelledGame[S]],
        games: int,
        rng: np.random.Generator,
        plies_each: float = 0,
    ) -> TrainingData:
        """Play `games` games, or with `plies_each`, as many as come to that number of that length.

        The latter takes the same time whether games get longer or shorter as the network learns.
        """
        series = min(games, MOST_SERIES) if plies_each else games

        def play_series(rng: np.random.Generator) -> list[_Lesson]:
            lessons = [self._lesson(play_one(rng))]
            left = games * plies_each / series - lessons[0].plies
            while left > 0:
                lessons.append(self._lesson(play_one(rng)))
                left -= lessons[-1].plies
            return lessons

        if self.game.compiled:
            with ThreadPoolExecutor(self.cores) as pool:
                played = list(pool.map(play_series, rng.spawn(series)))
        else:
            played = map_in_forks(play_series, rng.spawn(series), min(self.cores, series))
        rows, values, lengths, outcomes = zip(*chain.from_iterable(played), strict=True)
        positions = StoredRows(self.game, np.concatenate(rows))
        report = RoundReport(game_figures(lengths, outcomes), len(lengths))
        return TrainingData(positions, np.concatenate(values), report, passes=PASSES)

    def _lesson(self, played: LabelledGame[S]) -> _Lesson:
        targets, plies, outcome = played
        rows = StoredRows.of(self.game, self.game.encode([state for state, _ in targets])).stored
        allowed = [at for at, row in enumerate(rows) if row.tobytes() not in self.held_out]
        values = np.array([value for _, value in targets], np.float32)
        return _Lesson(rows[allowed], values[allowed], plies, outcome)
