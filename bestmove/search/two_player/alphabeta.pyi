from enum import IntEnum
from typing import Any

from bestmove.network.runtime import Evaluator
from bestmove.search.budget import NodeBudget

class Score(IntEnum):
    ONE = 16777216
    PROVEN = 33554432
    WIN = 67108864

class SearchMemory:
    def __init__(self, entries: int) -> None: ...

class AlphaBeta:
    def __init__(
        self,
        network: Evaluator[Any, Any],
        state: object,
        budget: NodeBudget,
        memory: SearchMemory | None = None,
    ) -> None: ...
    def score(
        self, action: object, depth: int, alpha: int, beta: int, exhaustive: bool = False
    ) -> tuple[int, bool] | None: ...
    def root_reduction(self, place: int, depth: int) -> int: ...
    def play(self, state: object, depth: int) -> tuple[Any, int, bool]: ...
    def line(self) -> tuple[Any, ...]: ...
