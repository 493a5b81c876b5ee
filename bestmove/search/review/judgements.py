"""What a review says of one move."""

from dataclasses import dataclass
from typing import Generic, Literal, Self, TypeAlias

from bestmove.games.interface.rules import A
from bestmove.search.answer import Choice

Judgement: TypeAlias = Literal["best", "good", "inaccuracy", "mistake", "blunder"]

# The least loss of value for each judgement. Values span 2, so 0.1 is 5 points of winning chance.
LOSSES: dict[Judgement, float] = {"blunder": 0.3, "mistake": 0.2, "inaccuracy": 0.1}
DECIDED = 0.9  # the value from which a game counts as won


@dataclass(frozen=True)
class Judged(Generic[A]):
    played: Choice[A]
    best: Choice[A]  # the played move itself, where none is better
    judgement: Judgement

    @classmethod
    def by_value(cls, played: Choice[A], best: Choice[A]) -> Self:
        move = cls(played, best, "best" if best is played else "good")
        if move.proven:
            return move if best.proven == played.proven else cls(played, best, "blunder")
        faults = (name for name, least in LOSSES.items() if move.loss >= least)
        return cls(played, best, next(faults, move.judgement))

    @property
    def proven(self) -> bool:
        return bool(self.played.proven and self.best.proven)

    @property
    def loss(self) -> float:
        """The value that the move gave up. Within a decided game, there is none to give up."""
        return max(0, min(self.best.value, DECIDED) - max(self.played.value, -DECIDED))
