"""One position of an exam."""

from dataclasses import dataclass
from typing import Generic

from bestmove.games.interface.rules import A, S


@dataclass(frozen=True)
class Question(Generic[S, A]):
    state: S
    right: frozenset[A]  # the actions known to keep the best result; none in a lost puzzle
