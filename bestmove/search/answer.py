"""What a search finds."""

from dataclasses import dataclass
from typing import Generic, Literal, TypeAlias

from bestmove.games.interface import A

Proof: TypeAlias = Literal["win", "draw", "loss"]


@dataclass(frozen=True)
class Choice(Generic[A]):
    """One legal action, and what is known about it."""

    action: A
    value: float  # finite, and higher where the mover is better off
    proven: Proof | None  # only what the rules showed, never the network's word


@dataclass(frozen=True)
class Answer(Generic[A]):
    """The result of `best_move`. A finished game has an empty `ranking` and `line`."""

    ranking: tuple[Choice[A], ...]  # every legal action, best first
    line: tuple[A, ...]  # the play expected from here; a whole solution, in a puzzle proven won
    nodes: int  # positions visited
    truncated: bool  # the deadline came before the budget was spent

    @property
    def action(self) -> A | None:
        """The action to play."""
        return self.ranking[0].action if self.ranking else None

    @property
    def proven(self) -> Proof | None:
        """What `action` is sure to lead to with best play, where the search could tell."""
        return self.ranking[0].proven if self.ranking else None
