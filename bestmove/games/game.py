"""A game as search, training, grading and the service see it."""

import hashlib
from abc import abstractmethod
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from bestmove.games.fingerprints import describe_play
from bestmove.games.interface.encoding import Encoding
from bestmove.games.interface.notation import Notation
from bestmove.games.interface.rules import DRAW, SOLVED, A, S
from bestmove.games.interface.settings import PUZZLE_TUNING, Budget, Exam, GameKind, Tuning
from bestmove.games.puzzle import PuzzleRules
from bestmove.games.reading.moves import play_through, read_move, start_of
from bestmove.games.reading.records import SentMove, read_record


class Game(Notation[S, A], Encoding[S]):
    """A whole game: its `Rules`, `Looks`, `Notation` and `Encoding`, and its settings."""

    other_ids: tuple[str, ...] = ()
    folder: Path | None = None  # a built-in game's exam, starter and training defaults
    budget: Budget
    pace: float = 1  # about how many microseconds the search takes for each position
    tuning = Tuning()
    exam: Exam

    @property
    def kind(self) -> GameKind:
        return GameKind.SMALL if self.small else GameKind.LARGE

    @property
    def built_in(self) -> bool:
        return self.folder is not None

    def step(self, state: S, action: SentMove) -> S:
        """The state after a move in any form that clients send, or `IllegalAction`."""
        after: S = read_move(self, state, action)[-1][1]
        return after

    def replay(self, state: S, history: str | Iterable[SentMove]) -> S:
        """The state after a series of moves. A FEN tag in their text replaces the opening."""
        record = read_record(history)
        start = start_of(self, record) if state == self.opening else state
        after: S = play_through(self, start, record).states[-1]
        return after

    def ending(self, state: S) -> str | None:
        """Why the game is over, as docs/api.md lists the causes; None while it goes on."""
        if (outcome := self.outcome(state)) in (None, SOLVED):
            return outcome
        return "full_board" if outcome == DRAW and all(self.board(state)) else "no_moves"

    def random_endgame(self, rng: "np.random.Generator") -> S:
        """A random position with few pieces, for training, since most games end before one."""
        return self.opening

    @property
    def fingerprint(self) -> str | None:
        """A digest of the rules and the encoding; None for a built-in game, which never changes."""
        return self._fingerprints[-1]

    def has_fingerprint(self, stored: str | None) -> bool:
        """Whether a model or a checkpoint with the `stored` fingerprint is for these rules.

        What release 0.7 stored for a small game has only the fingerprint of its sample.
        """
        return stored in self._fingerprints

    def describe_rules(self) -> Iterator[bytes]:
        """Yield the bytes that each fingerprint is a digest of, the most complete last."""
        return describe_play(self, self)

    @cached_property
    def _fingerprints(self) -> list[str | None]:
        if self.built_in:
            return [None]
        return [hashlib.sha256(each).hexdigest()[:16] for each in self.describe_rules()]


class Puzzle(Game[S, A]):
    """A one-player game in which no position can repeat. Its states are `PuzzleRules`' numbers."""

    players = ()
    compiled = True
    tuning = PUZZLE_TUNING
    lowest_value = 0
    solutions: tuple[S, ...]  # the states whose outcome is `solved`

    @property
    def kind(self) -> GameKind:
        return GameKind.PUZZLE

    @abstractmethod
    def earlier(self, state: S) -> list[tuple[S, A]]:
        """Each state that one action leads here from, with that action."""

    @abstractmethod
    def hopeless(self, state: S) -> bool:
        """Whether the rules prove with no search that it has no solution. False proves nothing."""

    @abstractmethod
    def merit(self, state: S) -> float:
        """The score for being stuck in this state: -1 or below, and higher for a nearer miss."""

    @abstractmethod
    def rules(self) -> PuzzleRules:
        """The compiled rules, for one search."""


class UciGame(Game[S, str]):
    """A game that UCI engines play, so that one can be an opponent or label training positions."""

    @abstractmethod
    def sound_actions(self, state: S) -> tuple[list[str], list[str]]:
        """The captures that lose no material, and the checks and moves that leave none to win."""

    @abstractmethod
    def quiet_ends(self, state: S, lines: list[list[str]]) -> list[bytes | None]:
        """The position that each line leads to, as `packed_features` has it.

        None for one whose game is over or has tactics pending, and so cannot be rated statically.
        """


AnyGame: TypeAlias = Game[Any, Any]
"""A game picked by its id at run time, whose states the caller only hands back to it."""
