from collections.abc import Callable

class NodeBudget:
    limit: int
    nodes: int
    truncated: bool
    out_of_time: bool
    def __init__(
        self, limit: int, seconds: float, deadline: float, pause: Callable[[], bool] | None
    ) -> None: ...
    def hold_back(self, share: float) -> None: ...
