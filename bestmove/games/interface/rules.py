"""The rules of a game: its moves, its end, and what a search needs to know of a position."""

from abc import ABC, abstractmethod
from collections.abc import Hashable
from typing import Generic, Self, TypeVar

from bestmove.errors import InvalidRequest
from bestmove.games.position import Position

S = TypeVar("S", bound=Hashable)
"""A state: immutable, hashable, and meaningful to its own game alone."""
A = TypeVar("A", bound=int | str)
"""An action, as it travels in JSON."""

SOLVED, STUCK, DRAW = "solved", "stuck", "draw"
LONGEST_GAME = 2000  # plies


class Rules(ABC, Generic[S, A]):
    """The rules of a game. The object keeps no position: each method is given a state."""

    id: str
    variant = ""  # names a variant, such as another goal; empty for the standard game
    players: tuple[str, ...]  # two, or none in a puzzle
    opening: S
    length: int  # about how many moves one side makes in a game
    small = False  # whether every position can be listed, to label and grade by minimax
    compiled = False  # whether the search runs the rules without Python's interpreter lock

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

    def player(self, state: S) -> str | None:
        """Who is to move; None in a puzzle and when the game is over."""
        return None

    def keeps_turn(self, state: S, after: S) -> bool:
        """Whether, of two players, the one who moves from `state` to `after` has the next turn."""
        return False

    def reward_for(self, state: S, after: S) -> int:
        """The `reward` of the side that moves from `state` to `after`, even with extra turns."""
        return self.reward(after)

    # Variants

    def with_goal(self, goal: str) -> Self:
        """The same puzzle, played to another goal."""
        raise InvalidRequest(f"Only solitaire takes a `goal`. Leave it out in {self.id}.")

    def without_claims(self) -> Self:
        """The same game, in which play goes on past a draw that a player would have to claim."""
        return self

    # For the search

    def canonical(self, state: S) -> S:
        """One state that stands for all those that are the same up to symmetry."""
        return state

    def position(self, state: S) -> Hashable:
        """A state without the history that the draw rules need: all that a network sees of it."""
        return state

    def repeated(self, state: S) -> bool:
        """Whether the game has been in this position before."""
        return False

    def without_harmless_past(self, state: S) -> S:
        """The state, with only those earlier positions whose repetition would draw the game."""
        return state

    def unsettled(self, state: S) -> bool:
        """Whether the mover must capture or answer a check, so that it is too early to rate."""
        return False

    def searchable(self, state: S) -> Position:
        """The `Position` for a two-player search to work on."""
        raise NotImplementedError
