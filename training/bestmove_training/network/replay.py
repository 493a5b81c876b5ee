"""A replay buffer: the latest examples, from which each round's batches are drawn."""

from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from bestmove.games.game import AnyGame
from bestmove.games.interface.encoding import Floats
from bestmove_training.distributed import ProcessGroup
from bestmove_training.learners import StoredRows, TrainingData


class ReplayBuffer:
    def __init__(self, game: AnyGame, *, mirrored: bool) -> None:
        self._game, self._mirrored = game, mirrored
        self._rows = StoredRows.of(game, game.encode([game.opening])[:0]).stored
        self._values: Floats = np.empty(0, np.float32)

    def add(self, data: TrainingData, group: ProcessGroup) -> None:
        """Take in every process's examples, so that the leader's checkpoint serves them all."""
        assert isinstance(data.positions, StoredRows)
        rows, values = zip(*group.gather((data.positions.stored, data.values)), strict=True)
        self._rows = np.concatenate([self._rows, *rows])[-data.replay :]
        self._values = np.concatenate([self._values, *values])[-data.replay :]

    def draw(self, like: TrainingData, rng: np.random.Generator) -> TrainingData:
        """As many examples as the passes over `like` would take, chosen at random."""
        picks = rng.integers(max(1, len(self._values)), size=like.passes * len(like.values))
        orders = np.array(self._game.row_symmetries if self._mirrored else [])
        rows = _Mirrored(StoredRows(self._game, self._rows[picks]), orders, rng)
        return like._replace(positions=rows, values=self._values[picks], passes=1)

    def save(self) -> dict[str, Any]:
        return {"rows": torch.from_numpy(self._rows), "values": torch.from_numpy(self._values)}

    def load(self, saved: dict[str, Any]) -> None:
        self._rows, self._values = saved["rows"].numpy(), saved["values"].numpy()


class _Mirrored:
    """Gives each batch in one of its mirror images."""

    def __init__(
        self, rows: StoredRows, orders: NDArray[np.intp], rng: np.random.Generator
    ) -> None:
        self._rows, self._orders, self._rng = rows, orders, rng

    def __getitem__(self, rows: NDArray[np.intp], /) -> Floats:
        batch = self._rows[rows]
        if len(self._orders):
            batch = batch.take(self._rng.choice(self._orders), axis=1)
        return batch
