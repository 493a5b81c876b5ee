"""Stockfish's quick games against itself, and its scores for the positions around them.

At each move it chooses among a few sound moves, and reports the line of each with the score of its
last position. Only a quiet one is kept: the engine leaves out the captures that it finds in its
table, and their score would teach that a piece on the board is worth nothing.

The side that is ahead gives its lead away now and then, so that the pieces come in all proportions
while the game stays close.
"""

from math import log
from random import Random
from typing import Generic, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bestmove.games.game import UciGame
from bestmove.games.interface.rules import DRAW, S
from bestmove.matches.uci import Engine, Line

LINES = 8
RETRIED = 3  # so many of the best moves at the side's last turn are among them again
RANDOM_PLIES = 6  # the most random plies that open a game
CARELESS_PLIES = 20, 140  # the range of plies after which no lead is given away
# Leads are in centipawns.
LEAD, GENEROSITY = 100, 0.25  # with such a lead, the chance of playing the most level line
NOISE, NOISE_SHARE = 5, 0.04  # on each line's score, so that games differ: this much, and of a lead
DECIDED, PLAYED_OUT = 550, 0.2  # at such a lead, all but this share of the games are given up
LONGEST = 160  # plies
ENDGAMES, LONGEST_ENDGAME = 0.35, 20  # the share that start from a random endgame, and their plies


class Scored(NamedTuple):
    """The positions that some games gave, and how each game went."""

    rows: NDArray[np.uint8]  # encoded, as `StoredRows` has them
    centipawns: NDArray[np.int16]  # for the side to move in each
    lengths: NDArray[np.int16]
    outcomes: NDArray[np.str_]


def play_games(
    game: UciGame[S], engine: Engine, count: int, depth: int, exploration: float, seed: int
) -> Scored:
    """Play the games side by side, so that the engine never waits for its next question."""
    generators = np.random.default_rng(seed).spawn(count)
    going = games = [_Playing(game, exploration, rng) for rng in generators]
    scores: dict[bytes, int] = {}
    engine.new_game()
    while going := [each for each in going if not each.outcome]:
        answers = engine.analyse([each.question(depth) for each in going])
        for each, lines in zip(going, answers, strict=True):
            scores |= scores_at_ends(game, each.state, lines)
            each.move(lines)
    bits = np.unpackbits(np.frombuffer(b"".join(scores), np.uint8), bitorder="little")
    return Scored(
        np.packbits(bits).reshape(-1, game.features // 8),
        np.array([*scores.values()], np.int16),
        np.array([each.plies for each in games], np.int16),
        np.array([each.outcome for each in games]),
    )


def scores_at_ends(game: UciGame[S], state: S, lines: list[Line]) -> dict[bytes, int]:
    """Each line's last position, if it is quiet, with its score for the side to move there."""
    ends = game.quiet_ends(state, [line.moves for line in lines])
    return {
        end: -score if len(moves) % 2 else score
        for (score, moves), end in zip(lines, ends, strict=True)
        if end
    }


class _Playing(Generic[S]):
    def __init__(self, game: UciGame[S], exploration: float, rng: np.random.Generator) -> None:
        self.game, self.exploration = game, exploration
        self.random = Random(rng.bytes(8))  # far quicker than NumPy's for one number
        self.state, self.plies, self.longest = game.opening, 0, LONGEST
        self.random_plies = self.random.randint(0, RANDOM_PLIES)
        self.careless_plies = self.random.randint(*CARELESS_PLIES)
        self.played_out = self.random.random() < PLAYED_OUT
        if self.random.random() < ENDGAMES:
            self.state, self.longest = game.random_endgame(rng), LONGEST_ENDGAME
            self.random_plies, self.careless_plies, self.played_out = 0, 0, True
        self.outcome = game.outcome(self.state)
        self.retried: list[list[str]] = [[], []]  # by side

    def question(self, depth: int) -> tuple[str, str]:
        """The FEN, without the counters by which the engine would scale its scores, and a limit."""
        fen = self.game.write(self.state).rsplit(" ", 2)[0]
        captures, others = self.game.sound_actions(self.state)
        if not others:
            return fen, f"depth {depth}"
        retried = [each for each in self.retried[self.plies % 2] if each in others]
        self.random.shuffle(others)
        tried = [*dict.fromkeys(captures + retried + others)][:LINES]
        return fen, f"depth {depth} searchmoves {' '.join(tried)}"

    def move(self, lines: list[Line]) -> None:
        lead, side = lines[0].centipawns, self.plies % 2
        if abs(lead) > DECIDED and not self.played_out:
            self.outcome = self.game.players[side if lead > 0 else 1 - side]
            return
        self.retried[side] = [line.moves[0] for line in lines[:RETRIED]]
        self.state, self.plies = self.game.apply(self.state, self._choose(lines)), self.plies + 1
        self.outcome = self.game.outcome(self.state)
        if not self.outcome and self.plies == self.longest:
            self.outcome = DRAW

    def _choose(self, lines: list[Line]) -> str:
        lead, random = lines[0].centipawns, self.random
        careless = self.plies < self.careless_plies and lead > 0
        if self.plies < self.random_plies or (careless and random.random() < self.exploration):
            return random.choice(self.game.actions(self.state))
        if careless and lead > LEAD and random.random() < GENEROSITY:
            return min(lines, key=lambda line: abs(line.centipawns)).moves[0]
        noise = NOISE + NOISE_SHARE * abs(lead)  # the scale of a Gumbel distribution
        return max(lines, key=lambda x: x.centipawns - noise * log(random.expovariate(1))).moves[0]
