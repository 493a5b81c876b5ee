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
from bestmove.games.puzzle import PuzzleRules, PythonPuzzle
from bestmove.games.reading.moves import play_through, read_move, start_of
from bestmove.games.reading.records import SentMove, read_record


class Game(Notation[S, A], Encoding[S]):
    """`Rules`, `Looks`, `Notation` and `Encoding` together, with the settings for them."""

    other_ids: tuple[str, ...] = ()
    folder: Path | None = None  # a built-in game's exam, starter and training defaults
    budget: Budget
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
        """A few pieces, anywhere, for training: most games end before it comes to that."""
        return self.opening

    @property
    def fingerprint(self) -> str | None:
        """A digest of the rules and the encoding. A built-in game has none: its never change."""
        return self._fingerprints[-1]

    def has_fingerprint(self, stored: str | None) -> bool:
        """Whether a model or a checkpoint that was stored with this one is for these rules.

        What release 0.7 stored for a small game has only the fingerprint of its sample.
        """
        return stored in self._fingerprints

    def describe_rules(self) -> Iterator[bytes]:
        """What the fingerprints are made from. The last is the fullest."""
        return describe_play(self, self)

    @cached_property
    def _fingerprints(self) -> list[str | None]:
        if self.built_in:
            return [None]
        return [hashlib.sha256(each).hexdigest()[:16] for each in self.describe_rules()]


class Puzzle(Game[S, A]):
    """A game for one, in which no position can come round again."""

    players = ()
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
        """Whether a cheap argument proves that there is no solution. False proves nothing."""

    @abstractmethod
    def merit(self, state: S) -> float:
        """What it is worth to be stuck here: -1 or below, and higher for a nearer miss."""

    @abstractmethod
    def nearest_miss(self, state: S, ending: S) -> bool:
        """Whether, from a state with no solution, it is no use to look for a better ending."""

    def rules(self) -> PuzzleRules:
        """The rules for one search to work with. A compiled game has its own."""
        return PythonPuzzle(self)


class UciGame(Game[S, str]):
    """A game that UCI engines play, so that one can be an opponent or label training positions."""

    @abstractmethod
    def is_quiet(self, state: S) -> bool:
        """Whether a position can be rated as it stands: nothing is there for the taking."""


AnyGame: TypeAlias = Game[Any, Any]
"""A game picked by its id at run time, whose states the caller only hands back to it."""
