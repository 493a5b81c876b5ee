"""Temporal-difference self-play for solitaire, with no solver.

Many games are played at once, each through a noisy beam. A game's end is worth 0 if it is solved,
and less for each peg that is left, so even a miss tells the network which way to go. A position's
target is a soft maximum of its children's worth: the target of those that the beam went on with,
and the network's own estimate of the rest. It is higher where more moves are good, so the network
learns to keep away from positions in which one slip loses.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple, cast

import numpy as np

from bestmove.games.interface.encoding import Floats
from bestmove.games.solitaire.rules import Solitaire
from bestmove_training.hyperparameters import (
    EXPLORATION,
    GAMES,
    TRACE,
    Field,
    NetworkSettings,
    tunable,
)
from bestmove_training.learners import DataSource, RoundReport, Student, TrainingData
from bestmove_training.solitaire.arrays import BoardArrays, Boards, Indices, among, best_of_each

FEWEST_UNDONE = 8  # the fewest jumps of backward play; games reach later positions anyway
MISS = 1  # what an unsolved game costs, on top of 1 for each peg
SOLVED_LOGIT = 4  # where a worth of 0 lies on the network's scale, before its sigmoid
SCATTER = np.uint64(0x9E3779B97F4A7C15)  # spreads a game's number over all 64 bits


@dataclass(frozen=True, kw_only=True)
class SolitaireSelfPlay(NetworkSettings):
    plays_openings = True

    openings: int = tunable(
        Field("integer", "Games a round from the opening.", 1, 10_000, served=64), 12
    )
    opening_beam: int = tunable(
        Field(
            "integer", "The first opening's beam; it halves for each next.", 1, 10_000, served=256
        ),
        24,
    )
    games: int = tunable(GAMES, 48)  # from positions found by playing backwards
    beam: int = tunable(Field("integer", "The beam of the other games.", 1, 10_000, served=4), 1)
    # The scale of the Gumbel noise, and the temperature of the soft maximum, both in pegs.
    noise: float = tunable(Field("number", "How much chance reorders a beam.", most=100), 0.2)
    softness: float = tunable(
        Field("number", "How much moves other than the best count.", most=10), 0.2
    )
    exploration: float = tunable(EXPLORATION, 0.0)
    trace: float = tunable(TRACE, 0.7)

    def data_source(self, network: Student) -> DataSource:
        return BeamPlayer(cast(Solitaire, network.game), self, network.predict_logits)


class Depth(NamedTuple):
    """One depth of all the games of a round."""

    boards: Boards  # in the beams
    origins: Indices  # for each jump, the board that it starts from
    landings: Indices  # and the child that it leads to
    worths: Floats  # of the children
    followed: Indices  # the children that are the next ply's boards
    solved: Indices  # the children that are solutions
    solvers: Indices  # and the games that they belong to


class BeamPlayer:
    def __init__(
        self, game: Solitaire, settings: SolitaireSelfPlay, logits: Callable[[Floats], Floats]
    ) -> None:
        self.game, self.settings, self.logits = game, settings, logits
        self.pegs = BoardArrays(game)
        halving = [max(1, settings.opening_beam >> number) for number in range(settings.openings)]
        self.beams = np.array(halving + [settings.beam] * settings.games)

    def __call__(self, rng: np.random.Generator, progress: float) -> TrainingData:
        plies = list(self.play(self.starts(rng), rng))
        targets = np.concatenate(back_up(plies, self.settings.trace, self.settings.softness))
        boards = np.concatenate([ply.boards for ply in plies])
        allowed = ~self.pegs.held_out(boards)
        solvers = np.unique(np.concatenate([ply.solvers for ply in plies]))
        played = RoundReport(
            {"solved": len(solvers) / len(self.beams)}, len(self.beams), self.solution(plies)
        )
        positions = self.pegs.encode(boards[allowed])
        return TrainingData(positions, SOLVED_LOGIT + targets[allowed], played, are_logits=True)

    def starts(self, rng: np.random.Generator) -> Boards:
        """The opening, and positions found by playing backwards, which are sure to be solvable."""
        boards, longest = rng.choice(self.pegs.solutions, self.settings.games), self.game.length
        lengths = rng.integers(min(FEWEST_UNDONE, longest), longest + 2, size=len(boards))
        for ply in range(lengths.max(initial=0)):
            games, earlier = self.pegs.parents(boards)
            picks = best_of_each(games, rng.random(len(games)), 1)
            picks = picks[(lengths[games[picks]] > ply) & ~self.pegs.held_out(earlier[picks])]
            boards[games[picks]] = earlier[picks]
        return np.append(self.pegs.opening.repeat(self.settings.openings), boards)

    def play(self, boards: Boards, rng: np.random.Generator) -> Iterator[Depth]:
        pegs, settings = self.pegs, self.settings
        games = np.flatnonzero(~pegs.stuck(boards))
        boards = boards[games]
        while len(boards):
            origins, children = pegs.children(boards)
            if settings.symmetry:
                children = pegs.canonical(children)
            # Merge equal children of the same game.
            tagged = games[origins].astype(np.uint64) * SCATTER ^ children
            _, firsts, landings = np.unique(tagged, return_index=True, return_inverse=True)
            games, children = games[origins[firsts]], children[firsts]

            worths = -MISS - np.bitwise_count(children).astype(np.float32)
            solved = np.flatnonzero(among(children, pegs.solutions))
            going = np.flatnonzero(~pegs.stuck(children))
            estimates = self.logits(pegs.encode(children[going])) - SOLVED_LOGIT
            worths[solved], worths[going] = 0, np.minimum(estimates, 0)

            luck = rng.gumbel(size=len(going))
            exploring = (rng.random(len(self.beams)) < settings.exploration)[games[going]]
            appeal = np.where(exploring, luck, worths[going] + settings.noise * luck)
            followed = going[best_of_each(games[going], appeal, self.beams[games[going]])]
            yield Depth(boards, origins, landings, worths, followed, solved, games[solved])
            boards, games = children[followed], games[followed]

    def solution(self, plies: list[Depth]) -> list[int] | None:
        """The actions of a game that was solved from the opening, if there was one."""
        game, plies = self.game, plies[: self.game.length]
        last = plies[-1]
        if not (last.solvers < self.settings.openings).any():
            return None
        child, passed = (
            last.solved[last.solvers.argmin()],
            {game.canonical(goal) for goal in game.solutions},
        )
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


def back_up(plies: list[Depth], trace: float, softness: float) -> list[Floats]:
    """The targets for each ply's boards, worked out from the last ply to the first."""
    targets = [np.empty(0, np.float32)]
    for ply in reversed(plies):
        ply.worths[ply.followed] += trace * (targets[-1] - ply.worths[ply.followed])
        worths, choices = ply.worths[ply.landings], np.bincount(ply.origins)
        best = np.maximum.reduceat(worths, choices.cumsum() - choices)
        if softness:
            odds = np.exp((worths - best[ply.origins]) / softness)
            best += softness * np.log(np.bincount(ply.origins, odds) / choices)
        targets.append(best)
    return targets[:0:-1]
