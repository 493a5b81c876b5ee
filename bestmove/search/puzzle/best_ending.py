"""In a puzzle that is proven lost, spends the rest of the budget on the nearest miss."""

from heapq import nlargest
from typing import Generic

from bestmove.games.interface import A, S
from bestmove.network.runtime import Evaluator
from bestmove.search.puzzle.graph import WIDENING, Graph, Node, back_up
from bestmove.search.puzzle.values import LOST, estimate


class BestEnding(Generic[S, A]):
    """Leaves each node that it meets with the merit of the best ending found below it."""

    def __init__(self, graph: Graph[S, A], network: Evaluator[S, A], root: Node[S]) -> None:
        self.game, self.graph, self.network, self.root = graph.game, graph, network, root
        self.estimates: dict[Node[S], float] = {}
        self.finished = False  # the budget has run out, or no better ending is to be had

    def run(self) -> None:
        for child in self.root.children or ():  # so that each move is ranked by a real ending
            self.sweep(child, 1)
        width = WIDENING
        while not self.finished and self.sweep(self.root, width):
            width *= WIDENING

    def sweep(self, start: Node[S], width: int) -> bool:
        """Follow the most promising positions of each depth. True if any was left out."""
        visited: list[Node[S]] = []
        beam, narrowed = [start], False
        while beam:
            visited += beam
            affordable = all(self.graph.expand(node, self.judge) for node in beam)
            going = []
            for child in dict.fromkeys(child for node in beam for child in node.children or ()):
                if not self.game.outcome(child.state):
                    going.append(child)
                elif self.game.nearest_miss(self.root.state, child.state):
                    self.finished = True
            self.finished |= not affordable
            beam = self.pick(going, width) if affordable else []
            narrowed |= len(beam) < len(going)
        back_up(visited)
        return narrowed

    def pick(self, nodes: list[Node[S]], width: int) -> list[Node[S]]:
        """The best by the network, and by the rules: it may never have learned lost positions."""
        new = [node for node in nodes if node not in self.estimates]
        values = estimate(self.network, [node.state for node in new])
        self.estimates.update(zip(new, values, strict=True))
        liked = nlargest(width, nodes, key=self.estimates.__getitem__)
        near = nlargest(width, nodes, key=lambda node: self.game.merit(node.state))
        return list(dict.fromkeys(liked + near))

    def judge(self, node: Node[S]) -> None:
        node.value = (LOST, self.game.merit(node.state))
