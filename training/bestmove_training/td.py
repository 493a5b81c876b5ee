"""Temporal-difference self-play for solitaire, with no solver.

Many games are played at once, each through a narrow and noisy beam. A position's target is the
best value among its children: the target of those that the beam went on with, and the network's
own estimate of the rest. So one solved game teaches its whole line at once.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bestmove.games.interface import Floats
from bestmove.games.solitaire import Solitaire
from bestmove.grading.exams import questions
from bestmove_training.lessons import Lesson
from bestmove_training.networks import ValueNetwork
from bestmove_training.peg_arrays import Boards, Indices, PegArrays

GAMES = 128  # a round
OPENING_GAMES = 40  # of those; the others start from backward play
FEWEST_UNDONE = 8  # jumps of backward play; later positions are met on the way down anyway
BEAM = 6
NOISE = 0.3  # Gumbel, added to the logarithm of a value
DOUBT = 0.98  # an estimate counts for a little less than a line that was played out
NEAR_MISS = 0.05  # for one peg in the wrong hole; it halves with each further peg


class Ply(NamedTuple):
    """One depth of all the games of a round."""

    boards: Boards  # in the beams
    origins: Indices  # for each jump, the board that it starts from
    landings: Indices  # and the child that it leads to
    values: Floats  # of the children
    followed: Indices  # the children that are the next ply's boards


class SelfPlay:
    def __init__(self, game: Solitaire, network: ValueNetwork, rng: np.random.Generator) -> None:
        self.game, self.network, self.rng = game, network, rng
        self.pegs = PegArrays(game)
        self.exam = self.pegs.canonical(np.array([each.state for each in questions(game)]))

    def lessons(self) -> Iterator[Lesson]:
        while True:
            plies = list(self.play(self.starts()))
            targets = back_up(plies)
            solved = float(np.mean(targets[0] == 1))
            boards = np.concatenate([ply.boards for ply in plies])
            allowed = ~np.isin(boards, self.exam)
            positions = self.game.encode(self.turn(boards[allowed]).tolist())
            yield Lesson(positions, np.concatenate(targets)[allowed], {"solved": solved})

    def turn(self, boards: Boards) -> Boards:
        """Each board under a random symmetry: play sees one image, but clients send any."""
        images = self.pegs.images(boards)
        return images[np.arange(len(boards)), self.rng.integers(images.shape[1], size=len(boards))]

    def starts(self) -> Boards:
        """The opening, and positions found by playing backwards, which are sure to be solvable."""
        boards = np.full(GAMES - OPENING_GAMES, self.game.goal)
        lengths = self.rng.integers(FEWEST_UNDONE, len(self.game.cells), size=len(boards))
        for ply in range(lengths.max()):
            games, earlier = self.pegs.parents(boards)
            picks = best_of_each(games, self.rng.random(len(games)), 1)
            picks = picks[lengths[games[picks]] > ply]
            boards[games[picks]] = earlier[picks]
        boards = self.pegs.canonical(np.append(boards, [self.game.opening] * OPENING_GAMES))
        return boards[~np.isin(boards, self.exam)]

    def play(self, boards: Boards) -> Iterator[Ply]:
        holes = len(self.game.cells)
        games = np.arange(len(boards))
        while len(boards):
            origins, children = self.pegs.children(boards)
            # With its game's number above its pegs, a child merges with its twins in that game.
            tagged = games[origins] << holes | self.pegs.canonical(children)
            tagged, landings = np.unique(tagged, return_inverse=True)
            games, children = np.divmod(tagged, 1 << holes)

            over = self.pegs.stuck(children)
            values = np.where(over, self.ending(children), DOUBT * self.estimate(children))
            going = np.flatnonzero(~over)
            appeal = np.log(values[going] + 1e-9) + NOISE * self.rng.gumbel(size=len(going))
            followed = going[best_of_each(games[going], appeal, BEAM)]
            yield Ply(boards, origins, landings, values, followed)
            boards, games = children[followed], games[followed]

    def estimate(self, boards: Boards) -> Floats:
        return self.network.predict(self.game.encode(boards.tolist()))

    def ending(self, boards: Boards) -> Floats:
        """1 for a solution. A miss earns a little, so that there is something to climb."""
        misses = NEAR_MISS * 0.5 ** (np.bitwise_count(boards) - 1.0)
        return np.where(boards == self.game.goal, 1, misses).astype(np.float32)


def best_of_each(groups: Indices, scores: NDArray[np.float64], count: int) -> Indices:
    """The indices of the `count` highest scores in each group. `groups` must ascend."""
    order = np.lexsort((-scores, groups))
    places = np.arange(len(groups)) - np.searchsorted(groups, groups)
    return order[places < count]


def back_up(plies: list[Ply]) -> list[Floats]:
    """The targets for each ply's boards, worked out from the last ply to the first."""
    targets = [np.empty(0, np.float32)]
    for ply in reversed(plies):
        ply.values[ply.followed] = targets[-1]
        best = np.zeros(len(ply.boards), np.float32)
        np.maximum.at(best, ply.origins, ply.values[ply.landings])
        targets.append(best)
    return targets[:0:-1]
