"""Temporal-difference self-play for solitaire, with no solver.

Many games are played at once, each through a noisy beam. A position's target is the best value
among its children: the target of those that the beam went on with, and the network's own estimate
of the rest. So one solved game teaches its whole line at once. Wide beams find solutions, and
narrow ones show where the network goes astray alone.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from bestmove.games.interface import Floats
from bestmove.games.solitaire.rules import Solitaire
from bestmove_training.learners import RoundReport, TrainingData
from bestmove_training.settings import SolitaireSelfPlay
from bestmove_training.solitaire.arrays import BoardArrays, Boards, Indices, among, best_of_each

FEWEST_UNDONE = 8  # jumps of backward play; later positions are met on the way down anyway
DOUBT = 0.98  # an estimate counts for a little less than a line that was played out
NEAR_MISS = 0.05  # for one peg in the wrong hole; it halves with each further peg


class Ply(NamedTuple):
    """One depth of all the games of a round."""

    boards: Boards  # in the beams
    origins: Indices  # for each jump, the board that it starts from
    landings: Indices  # and the child that it leads to
    values: Floats  # of the children
    followed: Indices  # the children that are the next ply's boards
    solved: Indices  # the children that are solutions
    solvers: Indices  # and the games that they belong to


class SelfPlay:
    def __init__(
        self, game: Solitaire, settings: SolitaireSelfPlay, predict: Callable[[Floats], Floats]
    ) -> None:
        self.game, self.settings, self.predict = game, settings, predict
        self.pegs = BoardArrays(game)
        halving = [max(1, settings.opening_beam >> number) for number in range(settings.openings)]
        self.beams = np.array(halving + [settings.beam] * settings.games)

    def __call__(self, rng: np.random.Generator, progress: float) -> TrainingData:
        plies = list(self.play(self.starts(rng), rng))
        targets = np.concatenate(back_up(plies, self.settings.trace))
        boards = np.concatenate([ply.boards for ply in plies])
        allowed = ~self.pegs.in_exam(boards)
        solvers = np.unique(np.concatenate([ply.solvers for ply in plies]))
        played = RoundReport(
            {"solved": len(solvers) / len(self.beams)}, len(self.beams), self.solution(plies)
        )
        return TrainingData(self.pegs.encode(boards[allowed]), targets[allowed], played)

    def starts(self, rng: np.random.Generator) -> Boards:
        """The opening, and positions found by playing backwards, which are sure to be solvable."""
        boards = rng.choice(self.pegs.solutions, self.settings.games)
        lengths = rng.integers(FEWEST_UNDONE, len(self.game.cells), size=len(boards))
        for ply in range(lengths.max(initial=0)):
            games, earlier = self.pegs.parents(boards)
            picks = best_of_each(games, rng.random(len(games)), 1)
            picks = picks[(lengths[games[picks]] > ply) & ~self.pegs.in_exam(earlier[picks])]
            boards[games[picks]] = earlier[picks]
        return np.append(np.full(self.settings.openings, self.game.opening), boards)

    def play(self, boards: Boards, rng: np.random.Generator) -> Iterator[Ply]:
        pegs, settings, holes = self.pegs, self.settings, len(self.game.cells)
        games = np.arange(len(boards))
        while len(boards):
            origins, children = pegs.children(boards)
            if settings.symmetry:
                children = pegs.canonical(children)
            # With its game's number above its pegs, a child merges with its twins in that game.
            tagged, landings = np.unique(games[origins] << holes | children, return_inverse=True)
            games, children = np.divmod(tagged, 1 << holes)

            # A miss earns a little, so that there is something to climb.
            values = (NEAR_MISS * 0.5 ** (np.bitwise_count(children) - 1.0)).astype(np.float32)
            solved = np.flatnonzero(among(children, pegs.solutions))
            going = np.flatnonzero(~pegs.stuck(children))
            values[solved], values[going] = 1, DOUBT * self.predict(pegs.encode(children[going]))

            luck = rng.gumbel(size=len(going))
            exploring = (rng.random(len(self.beams)) < settings.exploration)[games[going]]
            appeal = np.where(exploring, luck, np.log(values[going] + 1e-9) + settings.noise * luck)
            followed = going[best_of_each(games[going], appeal, self.beams[games[going]])]
            yield Ply(boards, origins, landings, values, followed, solved, games[solved])
            boards, games = children[followed], games[followed]

    def solution(self, plies: list[Ply]) -> list[int] | None:
        """The actions of a game that was solved from the opening, if there was one."""
        game, last = self.game, plies[-1]
        if not (last.solvers < self.settings.openings).any():  # none lasts longer than these
            return None
        child, passed = last.solved[0], {game.canonical(goal) for goal in game.solutions}
        for ply, before in zip(plies[:0:-1], plies[-2::-1], strict=True):
            origin = ply.origins[(ply.landings == child).argmax()]
            passed.add(game.canonical(int(ply.boards[origin])))
            child = before.followed[origin]
        # Play may have gone through mirror images, so follow them on the real board.
        state, actions = game.opening, []
        while legal := game.actions(state):
            actions.append(next(a for a in legal if game.canonical(game.apply(state, a)) in passed))
            state = game.apply(state, actions[-1])
        return actions


def back_up(plies: list[Ply], trace: float) -> list[Floats]:
    """The targets for each ply's boards, worked out from the last ply to the first."""
    targets = [np.empty(0, np.float32)]
    for ply in reversed(plies):
        ply.values[ply.followed] += trace * (targets[-1] - ply.values[ply.followed])
        best = np.zeros(len(ply.boards), np.float32)
        np.maximum.at(best, ply.origins, ply.values[ply.landings])
        targets.append(best)
    return targets[:0:-1]
