"""The other solitaire boards, and whether one network can serve all those on a square grid."""

from collections.abc import Iterator, Sequence
from itertools import islice
from statistics import median
from time import process_time
from types import SimpleNamespace
from typing import cast

import numpy as np
import torch
from numpy.typing import NDArray

from benchmarks.page import Row, count
from bestmove import best_move, load_network
from bestmove.games.game import AnyGame
from bestmove.games.interface.encoding import Floats
from bestmove.games.solitaire.boards import BOARDS
from bestmove.games.solitaire.rules import Solitaire
from bestmove.grading.grades import grade
from bestmove.grading.making.backward import sample
from bestmove.starters import starter
from bestmove_training.learners import RoundReport, TrainingData
from bestmove_training.network.fitting import NetworkLearner
from bestmove_training.network.model import CanonicalImage, ValueNetwork
from bestmove_training.solitaire.td import BeamPlayer, SolitaireSelfPlay

GAMES = [Solitaire(board) for board in BOARDS]
SIDE = 9  # of a grid that holds any of the square boards
SETTINGS = SolitaireSelfPlay(
    hidden=(160, 160, 160), rounds=120, learning_rate=0.015, batch_size=768, games=192, noise=0.2
)


def starters() -> Iterator[Row]:
    for game in GAMES:
        network, shipped = load_network(game), starter(game)
        solved, milliseconds = [], []
        for state in [game.opening, *(state for state, _ in islice(sample(game, 0), 1000))]:
            started = process_time()
            line = best_move(network, state).line
            milliseconds.append(1000 * (process_time() - started))
            solved.append(game.replay(state, line) in game.solutions)
        yield {
            "game": f"`{game.id}`",
            "opening": f"solved in {milliseconds[0]:.0f} ms" if solved[0] else "not solved",
            "backward play": count(solved[1:]),
            "median ms": f"{median(milliseconds[1:]):.1f}",
            "exam, alone": f"{shipped.grade['alone']:.1%}",
            "size": f"{len(shipped.model) / 1000:.0f} KB",
            "training, CPU-s": f"{shipped.card['training']['cpu_seconds']:,.0f}",
        }


class OnGrid:
    """One board's view of a network whose input is the whole grid, with 0.5 where no hole is."""

    def __init__(self, game: Solitaire, network: ValueNetwork) -> None:
        self.game, self.network, self.upright = game, network, CanonicalImage(game.symmetries)
        margin = (SIDE - game.cells[-1].row - 1) // 2
        self.places = [SIDE * (cell.row + margin) + cell.column + margin for cell in game.cells]

    def place(self, positions: Floats) -> Floats:
        grid = np.full((len(positions), SIDE**2), 0.5, np.float32)
        grid[:, self.places] = self.upright(torch.from_numpy(positions)).numpy()
        return grid

    def predict(self, positions: Floats) -> Floats:
        return self.network.predict_logits(self.place(positions))

    dense = None

    def evaluate(self, states: Sequence[int]) -> NDArray[np.float64]:
        return self.predict(self.game.encode(states)).astype(np.float64)


def train_together(games: Sequence[Solitaire]) -> list[OnGrid]:
    """In each round every board plays its games, and the network learns from all of them mixed."""
    torch.set_num_threads(1)
    torch.manual_seed(0)
    grid = cast(
        AnyGame, SimpleNamespace(players=(), features=SIDE**2, symmetries=(), piece_kinds=0)
    )
    network = ValueNetwork(grid, SETTINGS.hidden, symmetry=False)
    views = {
        (view := OnGrid(game, network)): BeamPlayer(game, SETTINGS, view.predict) for game in games
    }

    def make_data(rng: np.random.Generator, progress: float) -> TrainingData:
        lessons = {view: source(rng, progress) for view, source in views.items()}
        positions = np.concatenate([view.place(each.positions) for view, each in lessons.items()])
        values = np.concatenate([each.values for each in lessons.values()])
        return TrainingData(positions, values, RoundReport({}), are_logits=True)

    pupil, rng = NetworkLearner(network, SETTINGS, make_data), np.random.default_rng(0)
    for number in range(SETTINGS.rounds):
        pupil.learn(rng, (number + 0.5) / SETTINGS.rounds)
    return list(views)


def one_network() -> Iterator[Row]:
    for shared in train_together(GAMES[:5]):
        [own] = train_together([shared.game])
        shares = {"its own": grade(own)["alone"], "shared": grade(shared)["alone"]}
        yield {"game": f"`{shared.game.id}`"} | {name: f"{n:.1%}" for name, n in shares.items()}
