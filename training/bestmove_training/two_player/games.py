"""Plays a round's games on several threads, and gathers their training data."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Generic, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bestmove.cores import allowed_cores
from bestmove.games.game import Game
from bestmove.games.interface.encoding import Floats
from bestmove.games.interface.rules import A, S
from bestmove.grading.exams import held_out
from bestmove_training.learners import RoundReport, TrainingData, game_figures

PASSES = 2  # a position costs far more to play than to learn


def own_cores() -> int:
    """This process's share of the cores, which under torchrun several processes share."""
    return max(1, allowed_cores() // int(os.environ.get("LOCAL_WORLD_SIZE", "1")))


class LabelledGame(NamedTuple, Generic[S]):
    targets: Sequence[tuple[S, float]]  # for the side to move
    plies: int
    outcome: str


@dataclass
class PackedRows:
    """Inputs that are all 0 or 1, eight to a byte. A round of chess has millions of rows."""

    octets: NDArray[np.uint8]

    def __getitem__(self, rows: NDArray[np.intp], /) -> Floats:
        return np.unpackbits(self.octets[rows], axis=1).astype(np.float32)


class GamePool(Generic[S, A]):
    """Plays games on threads. Each has its own generator, so the thread count changes nothing."""

    def __init__(self, game: Game[S, A], threads: int) -> None:
        self.game, self.threads, self.packs = game, threads, game.compiled
        rows = game.encode(held_out(game))
        images = [rows, *(rows[:, order] for order in game.symmetries)]
        # Held-out positions are matched by their encoding, which also covers swapped colours.
        self.held_out = {row.tobytes() for image in images for row in self._pack(image)}

    def play(
        self,
        play_one: Callable[[np.random.Generator], LabelledGame[S]],
        games: int,
        rng: np.random.Generator,
    ) -> TrainingData:
        def lesson(rng: np.random.Generator) -> tuple[NDArray[np.generic], Floats, int, str]:
            targets, plies, outcome = play_one(rng)
            rows = self._pack(self.game.encode([state for state, _ in targets]))
            allowed = [at for at, row in enumerate(rows) if row.tobytes() not in self.held_out]
            values = np.array([value for _, value in targets], np.float32)
            return rows[allowed], values[allowed], plies, outcome

        with ThreadPoolExecutor(self.threads) as pool:
            # One thread means this one, since torch's one-thread limit holds only where it was set.
            lessons = (pool.map if self.threads > 1 else map)(lesson, rng.spawn(games))
            rows, values, lengths, outcomes = zip(*lessons, strict=True)
        positions = PackedRows(np.concatenate(rows)) if self.packs else np.concatenate(rows)
        report = RoundReport(game_figures(lengths, outcomes), games)
        return TrainingData(positions, np.concatenate(values), report, passes=PASSES)

    def _pack(self, rows: Floats) -> NDArray[np.generic]:
        return np.packbits(rows != 0, axis=1) if self.packs else rows
