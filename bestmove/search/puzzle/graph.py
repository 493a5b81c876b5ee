"""The positions of a puzzle that a search has met. Each costs the budget once."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from operator import attrgetter
from typing import Generic

from bestmove.games.interface import A, Puzzle, S
from bestmove.search.budget import NodeBudget
from bestmove.search.puzzle.values import OPEN, Value

WIDENING = 3  # of the beam, from one sweep to the next


@dataclass(slots=True, eq=False)
class Node(Generic[S]):
    state: S
    value: Value = (OPEN, -math.inf)  # once it has children: that of the best of them
    children: "list[Node[S]] | None" = None  # None until it is expanded


by_value = attrgetter("value")


class Graph(Generic[S, A]):
    def __init__(self, game: Puzzle[S, A], budget: NodeBudget) -> None:
        self.game, self.budget = game, budget
        self.nodes: dict[S, Node[S]] = {}

    def expand(self, node: Node[S], judge: Callable[[Node[S]], None]) -> bool:
        """Give a node its children and have the new ones judged, if the budget covers them."""
        if node.children is not None:
            return True
        if not self.budget.spend(0):  # spares a search that is over the work below
            return False
        game, nodes = self.game, self.nodes
        after: dict[S, S] = {}
        for action in game.actions(node.state):
            state = game.apply(node.state, action)
            after.setdefault(game.canonical(state), state)
        new = [key for key in after if key not in nodes]
        if not self.budget.spend(len(new)):
            return False
        for key in new:
            nodes[key] = Node(after[key])
            judge(nodes[key])
        node.children = [nodes[key] for key in after]
        return True

    def release(self) -> None:
        """Free it node by node. To free a large one at once would hold up every other thread."""
        for node in self.nodes.values():
            node.children = None
        while self.nodes:
            self.nodes.popitem()

    def options(self, state: S) -> list[tuple[A, Node[S]]]:
        """The actions of an expanded state and where they lead: best first, lowest on a tie."""
        options = [
            (action, self.nodes[self.game.canonical(self.game.apply(state, action))])
            for action in self.game.actions(state)
        ]
        return sorted(options, key=lambda option: option[1].value, reverse=True)

    def line(self, state: S, action: A, node: Node[S]) -> Iterator[A]:
        """An action, which leads to `node`, and the best that is known to follow it."""
        yield action
        while node.children:
            # A node may hold a mirror image of the position on the board, so replay the real one.
            state = self.game.apply(state, action)
            action, node = self.options(state)[0]
            yield action


def back_up(visited: list[Node[S]]) -> None:
    """Give each node, listed from the root down, the value of its best child."""
    for node in reversed(visited):
        if node.children:
            node.value = max(map(by_value, node.children))
