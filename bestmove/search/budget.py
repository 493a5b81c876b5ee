"""Counts a search's work against its budget and its deadline."""

from dataclasses import dataclass
from time import monotonic


@dataclass
class NodeBudget:
    limit: int  # positions
    deadline: float  # on the clock of `time.monotonic`
    nodes: int = 0
    truncated: bool = False

    def spend(self, positions: int) -> bool:
        """Whether this many more positions may be visited. If so, they are counted.

        The first call is always granted: it pays for the root's children, without which there
        would be no answer.
        """
        if self.nodes:
            if self.nodes + positions > self.limit:
                return False
            if monotonic() > self.deadline:
                self.truncated = True
                return False
        self.nodes += positions
        return True
