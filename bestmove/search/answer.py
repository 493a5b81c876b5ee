"""What a search finds."""

from dataclasses import dataclass
from typing import Generic, Literal, TypeAlias

from bestmove.games.interface.rules import A

Proof: TypeAlias = Literal["win", "draw", "loss"]


@dataclass(frozen=True)
class Choice(Generic[A]):
    """One legal action, and what is known about it."""

    line: tuple[A, ...]  # the action and the play expected after it; in a won puzzle, a solution
    value: float  # finite, and higher where the mover is better off
    proven: Proof | None  # a result proven by the rules, never one that the network predicts
    exact: bool = True  # False if `value` is only an upper bound

    @property
    def action(self) -> A:
        return self.line[0]

    @property
    def worth(self) -> object:
        """A key that is equal for equally good choices. For a win or a loss it has the length."""
        return self.value, self.proven, self.proven in ("win", "loss") and len(self.line)


@dataclass(frozen=True)
class Answer(Generic[A]):
    """The result of `best_move`. A finished game has an empty `ranking` and `line`."""

    ranking: tuple[Choice[A], ...]  # every legal action, best first
    chosen: Choice[A] | None  # the first of them, unless a level or a seed picks another
    nodes: int  # positions visited
    truncated: bool  # the deadline or `pause` stopped the search before its budget was spent

    @property
    def action(self) -> A | None:
        """The action to play."""
        return self.chosen.action if self.chosen else None

    @property
    def proven(self) -> Proof | None:
        """What `action` is sure to lead to with best play, where the search could tell."""
        return self.chosen.proven if self.chosen else None

    @property
    def line(self) -> tuple[A, ...]:
        """The play expected from here, starting with `action`."""
        return self.chosen.line if self.chosen else ()
