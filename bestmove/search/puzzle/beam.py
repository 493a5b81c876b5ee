"""Beam search for puzzles: sweep down the game with an ever wider beam, until it is decided.

Sweeps share one graph of positions. So a dead end is entered once, and a position is proven lost
when the rules call it hopeless, or when all its moves are proven lost.
"""

from heapq import nlargest
from typing import Generic

from bestmove.games.interface import SOLVED, A, Puzzle, S
from bestmove.network.runtime import Evaluator
from bestmove.search.answer import Choice
from bestmove.search.budget import NodeBudget
from bestmove.search.puzzle.best_ending import BestEnding
from bestmove.search.puzzle.graph import WIDENING, Graph, Node, back_up, by_value
from bestmove.search.puzzle.values import LOST, OPEN, WON, choices, estimate

BATCH = 256  # new positions sent to the network at once


class BeamSearch(Generic[S, A]):
    def __init__(self, game: Puzzle[S, A], network: Evaluator[S, A], budget: NodeBudget) -> None:
        self.game, self.network = game, network
        self.graph = Graph(game, budget)
        self.unrated: list[Node[S]] = []

    def rank(self, state: S) -> list[Choice[A]]:
        root, width = Node(state), 1
        while self.sweep(root, width) and root.value[0] == OPEN:
            width *= WIDENING
        if root.value[0] == LOST:
            BestEnding(self.graph, self.network, root).run()
        lines = [
            (node.value, tuple(self.graph.line(state, action, node)))
            for action, node in self.graph.options(state)
        ]
        self.graph.release()
        return choices(lines)

    def sweep(self, root: Node[S], width: int) -> bool:
        """Follow the `width` best open positions of each depth. False if the budget ran out."""
        visited: list[Node[S]] = []
        beam, affordable = [root], True
        while beam and affordable:
            visited += beam
            affordable = all(self.graph.expand(node, self.judge) for node in beam)
            self.rate()
            reached = dict.fromkeys(child for node in beam for child in node.children or ())
            best = nlargest(width, reached, key=by_value)
            if best and best[0].value[0] == WON:
                break
            beam = [node for node in best if node.value[0] == OPEN]
        back_up(visited)
        return affordable

    def judge(self, node: Node[S]) -> None:
        game = self.game
        if (outcome := game.outcome(node.state)) == SOLVED:
            node.value = (WON, 0)
        elif outcome or game.hopeless(node.state):
            node.value = (LOST, game.merit(node.state))
        else:
            self.unrated.append(node)
            if len(self.unrated) == BATCH:
                self.rate()

    def rate(self) -> None:
        values = estimate(self.network, [node.state for node in self.unrated])
        for node, value in zip(self.unrated, values, strict=True):
            node.value = (OPEN, value)
        self.unrated.clear()
