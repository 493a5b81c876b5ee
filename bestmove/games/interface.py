"""What search, training, grading and the service know about a game."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from random import Random
from string import ascii_lowercase
from types import MappingProxyType
from typing import Any, Generic, NamedTuple, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from bestmove.errors import InvalidRequest
from bestmove.games.moves import play_through, read_move, start_of
from bestmove.games.moves.records import SentMove, read_record
from bestmove.games.position import Position, PythonPosition
from bestmove.games.puzzle import PuzzleRules, PythonPuzzle
from bestmove.games.text import bare_move

S = TypeVar("S", bound=Hashable)
"""A state: immutable, hashable, and meaningful to its own game alone."""
A = TypeVar("A", bound=int | str)
"""An action, as it travels in JSON."""

Floats: TypeAlias = NDArray[np.float32]
Mark: TypeAlias = int | str | None
"""What stands on one cell of a `board`."""
Marks: TypeAlias = Mapping[str, object]
"""What a client's own cells hold, such as `{"x": 1, "o": 0, "empty": -1}`."""

SOLVED, STUCK, DRAW = "solved", "stuck", "draw"
FINGERPRINT_PLIES = 8000
LONGEST_GAME = 2000  # plies


class Cell(NamedTuple):
    name: str
    row: int  # 0 is the top
    column: int  # 0 is the left

    @classmethod
    def at(cls, row: int, column: int) -> "Cell":
        return cls(f"{ascii_lowercase[column]}{row + 1}", row, column)


@dataclass(frozen=True)
class Budget:
    """How many positions one search may visit."""

    default: int
    max: int
    match_share: float = 0.1  # of the default, for a move in the gate's match


@dataclass(frozen=True)
class Pruning:
    """The shortcuts that the two-player search may take in a game. With none it is exact."""

    reductions: bool = False  # late-move reductions: unlikely moves get a shallower search first
    extensions: bool = False  # an `unsettled` position gets a ply more
    margin: float = 0  # futility: the most that a ply is taken to gain, on the network's scale


@dataclass(frozen=True)
class PassMark:
    """The exam score, from 0 to 1, that a model needs to go live."""

    floor: float  # where it is 0, the exam sets one: see `Grade.floor`
    tolerance: float  # how far it may fall short of the model that it replaces


class Game(ABC, Generic[S, A]):
    """The rules and notation of one game. It keeps no position: each method is given a state.

    Two `players` move in turn. A game with none is a `Puzzle`.
    """

    id: str
    other_ids: tuple[str, ...] = ()
    title: str
    folder: Path | None = None  # a built-in game's exam, starter and training defaults
    variant = ""  # what sets it apart from the game that its id alone means
    players: tuple[str, ...]
    cells: tuple[Cell, ...]  # in reading order
    grid = "square"  # or `triangular`: each row is drawn half a cell left of the one above
    goals: Sequence[int] = ()  # the cells in which a puzzle's last piece may end
    glyphs: Mapping[Mark, str]  # how each mark is drawn in a terminal
    mark_names: Mapping[str, Mark] = MappingProxyType({})  # the keys of a client's `marks`
    opening: S
    puzzles: Mapping[str, S] = MappingProxyType({})  # well-known positions, by name
    features: int  # the width of a row of `encode`
    symmetries: Sequence[Sequence[int]] = ()  # orders of a row that describe the same position
    material: Sequence[float] = ()  # what each of them is worth to the mover, where pieces count
    piece_kinds = 0  # where a row of `encode` is a square plane for each side and kind of piece
    small = False  # whether every position can be listed, to label and grade by minimax
    length: int  # about how many moves one side makes in a game
    budget: Budget
    lines: int | None = None  # how many of the best moves get an exact value; None is all
    pruning = Pruning()
    pass_mark: PassMark

    @property
    def built_in(self) -> bool:
        return self.folder is not None

    @property
    def judged_by_match(self) -> bool:
        """Whether it takes a match to compare two models. Elsewhere the exam measures the truth."""
        return bool(self.players) and not self.small

    @property
    def fingerprint(self) -> str | None:
        """It changes with the rules or the encoding. A built-in game has none: its never do."""
        return self._fingerprints[-1]

    def has_fingerprint(self, stored: str | None) -> bool:
        """Whether a model or a checkpoint that was stored with this one is for these rules.

        What release 0.7 stored for a small game has only the fingerprint of its sample.
        """
        return stored in self._fingerprints

    @cached_property
    def _fingerprints(self) -> list[str | None]:
        if self.built_in:
            return [None]
        return [hashlib.sha256(each).hexdigest()[:16] for each in self.describe_rules()]

    def describe_rules(self) -> Iterator[bytes]:
        """A digest of seeded random play. In a small game, then one of that and every other move.

        It describes behaviour, so an edit to a comment changes nothing.
        """
        seen, played = hashlib.sha256(), set[tuple[S, A]]()

        @cache
        def describe(state: S) -> bytes:
            facts = self.write(state), self.actions(state), self.outcome(state)
            return repr(facts).encode() + self.encode([state]).astype(np.float16).tobytes()

        rng, state = Random(0), self.opening
        for _ in range(FINGERPRINT_PLIES):
            seen.update(describe(state))
            actions = self.actions(state)
            pick = int(rng.random() * len(actions))  # `choice` may differ between Pythons
            played.update((state, action) for action in actions[pick : pick + 1])
            state = self.apply(state, actions[pick]) if actions else self.opening
        yield seen.digest()

        if self.small:
            for state, action, after in self._every_move():
                if (state, action) not in played:
                    seen.update(describe(after))
            yield seen.digest()

    def _every_move(self) -> Iterator[tuple[S, A, S]]:
        waiting, known = [self.opening], {self.opening}
        while waiting:
            state = waiting.pop()
            for action in self.actions(state):
                yield state, action, (after := self.apply(state, action))
                if after not in known:
                    known.add(after)
                    waiting.append(after)

    def with_goal(self, goal: str) -> "Game[S, A]":
        raise InvalidRequest(f"Only solitaire takes a `goal`. Leave it out in {self.id}.")

    def without_claims(self) -> "Game[S, A]":
        """The same game, in which play goes on past a draw that a player would have to claim."""
        return self

    # Rules

    @abstractmethod
    def actions(self, state: S) -> list[A]:
        """The legal actions in ascending order; none once the game is over."""

    @abstractmethod
    def apply(self, state: S, action: A) -> S:
        """The state after an action that is known to be legal. `step` is the one that checks."""

    @abstractmethod
    def outcome(self, state: S) -> str | None:
        """`solved`, `stuck`, `draw` or the winner; None while the game goes on."""

    @abstractmethod
    def reward(self, state: S) -> int:
        """What the side that has just moved earns: 0 until the game ends.

        With two players it is then 1 for a win, 0 for a draw and -1 for a loss.
        """

    @abstractmethod
    def encode(self, states: Sequence[S]) -> Floats:
        """The network's input: float32, one row of `features` numbers for each state."""

    def ending(self, state: S) -> str | None:
        """Why the game is over, as docs/api.md lists the causes; None while it goes on."""
        if (outcome := self.outcome(state)) in (None, SOLVED):
            return outcome
        return "full_board" if outcome == DRAW and all(self.board(state)) else "no_moves"

    def player(self, state: S) -> str | None:
        """Who is to move; None in a puzzle and when the game is over."""
        return None

    def canonical(self, state: S) -> S:
        """One state that stands for all those that are the same up to symmetry."""
        return state

    def position(self, state: S) -> Hashable:
        """A state without what the draw rules remember: all that a network sees of it."""
        return state

    def repeated(self, state: S) -> bool:
        """Whether the game has been in this position before."""
        return False

    def without_harmless_past(self, state: S) -> S:
        """The state, which forgets each earlier position to which a return would not yet draw."""
        return state

    def unsettled(self, state: S) -> bool:
        """Whether the mover must capture or answer a check, so that it is too early to rate."""
        return False

    def captures(self, state: S) -> list[A]:
        """The legal actions that may win material at once, which a search plays out."""
        return []

    def random_endgame(self, rng: "np.random.Generator") -> S:
        """A few pieces, anywhere, for training: most games end before it comes to that."""
        return self.opening

    def searchable(self, state: S) -> Position:
        """With two players, the position that a search works on. A compiled game has its own."""
        return PythonPosition(self, state)

    # Notation

    # What the `Variant` and `GameType` tags of its records may say, as regular expressions.
    variant_tag = game_type_tag = r"standard|normal|regular|classic(al)?|from ?position"
    record_tags: Mapping[str, str] = MappingProxyType({})  # those that other programs need
    later_moves_settle = False  # whether records leave to them what a short move means

    @abstractmethod
    def read(self, sent: object, player: str | None = None, marks: Marks | None = None) -> S:
        """The state that a client's string or array describes, or `InvalidState`."""

    @abstractmethod
    def write(self, state: S) -> str:
        """The canonical string, which `read` turns back into the same `position`."""

    def key(self, state: S) -> str:
        """A string that tells states apart, down to what the draw rules remember."""
        return self.write(state)

    @abstractmethod
    def board(self, state: S) -> list[Mark]:
        """What stands on each of `cells`."""

    @abstractmethod
    def name(self, state: S, action: A) -> str:
        """What people call a legal action."""

    @abstractmethod
    def path(self, state: S, action: A) -> Mapping[str, int | list[int]]:
        """The cells that a legal action goes `from`, `over` and `to`, as far as it has them."""

    def meanings(self, state: S, typed: str) -> list[A]:
        """The legal actions that some text could stand for: itself, or a name in either case."""
        actions = self.actions(state)
        for wanted in (typed.lower(), bare_move(typed).lower()):
            for action in actions:
                if wanted in (str(action), f"{action}.0", self.name(state, action).lower()):
                    return [action]  # no two share a spelling
        return []

    def legs(self, typed: str) -> list[str]:
        """The text of each action, where people write several as one move."""
        return [typed]

    def between(
        self, state: S, source: int | None, targets: Collection[int], promotion: str
    ) -> list[A]:
        """The legal actions that go to one of these cells, from that one if it is given."""
        paths = ((action, self.path(state, action)) for action in self.actions(state))
        return [
            action
            for action, path in paths
            if path.get("to") in targets and source in (None, path.get("from"))
        ]

    def highlights(self, state: S) -> dict[str, list[int]]:
        """Named groups of cells that a frontend may want to point out."""
        return {}

    # The same in every game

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


class Puzzle(Game[S, A]):
    """A game for one, in which no position can come round again."""

    players = ()
    solutions: tuple[S, ...]  # the states whose outcome is `solved`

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
