from typing import Any

from bestmove.network.runtime import Evaluator
from bestmove.search.budget import NodeBudget

class BeamSearch:
    def __init__(self, network: Evaluator[Any, Any], state: object, budget: NodeBudget) -> None: ...
    def run(self) -> list[tuple[tuple[int, float], tuple[Any, ...]]]: ...
