"""Beam search for puzzles: sweep down the game with an ever wider beam, until it is decided.

Sweeps share one graph of positions. So a position costs the budget once, a dead end is entered
once, and a position whose every move is a dead end is proven lost.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from heapq import nlargest
from operator import attrgetter
from typing import Generic, TypeAlias

import numpy as np

from bestmove.games.interface import SOLVED, A, S
from bestmove.network import Network
from bestmove.search.allowance import Allowance
from bestmove.search.answer import Answer, Choice

WIDENING = 3
BATCH = 256  # new positions sent to the network at once

LOST, OPEN, WON = range(3)
Standing: TypeAlias = tuple[int, float]
"""LOST with the merit of the best ending, OPEN with the network's estimate, or WON."""


@dataclass(slots=True, eq=False)
class Node(Generic[S]):
    state: S
    standing: Standing = (OPEN, -math.inf)  # once it has children: that of the best of them
    children: "list[Node[S]] | None" = None  # None until it is expanded


by_standing = attrgetter("standing")


class BeamSearch(Generic[S, A]):
    def __init__(self, network: Network[S, A], allowance: Allowance) -> None:
        self.network, self.game, self.allowance = network, network.game, allowance
        # With no budget the network alone decides, so it sees even mirror images one by one.
        self.key = self.game.canonical if allowance.budget else lambda state: state
        self.nodes: dict[S, Node[S]] = {}
        self.unrated: list[Node[S]] = []

    def run(self, state: S) -> Answer[A]:
        root, width = Node(state), 1
        while self.sweep(root, width) and root.standing[0] == OPEN:
            width *= WIDENING
        return Answer(
            ranking=tuple(self.ranking(state)),
            line=tuple(self.line(state)),
            nodes=self.allowance.nodes,
            truncated=self.allowance.truncated,
        )

    def sweep(self, root: Node[S], width: int) -> bool:
        """Follow the `width` best open positions of each depth. False if the allowance ran out."""
        visited: list[Node[S]] = []
        beam, affordable = [root], True
        while beam and affordable:
            visited += beam
            affordable = all(self.expand(node) for node in beam if node.children is None)
            self.rate()
            reached = dict.fromkeys(child for node in beam for child in node.children or ())
            best = nlargest(width, reached, key=by_standing)
            if best and best[0].standing[0] == WON:
                break
            beam = [node for node in best if node.standing[0] == OPEN]
        for node in reversed(visited):
            if node.children:
                node.standing = max(map(by_standing, node.children))
        return affordable

    def expand(self, node: Node[S]) -> bool:
        """Give a node its children, if the allowance covers the new ones."""
        game, nodes = self.game, self.nodes
        after: dict[S, S] = {}
        for action in game.actions(node.state):
            state = game.apply(node.state, action)
            after.setdefault(self.key(state), state)
        new = [key for key in after if key not in nodes]
        if not self.allowance.spend(len(new)):
            return False
        for key in new:
            nodes[key] = child = Node(after[key])
            if (outcome := game.outcome(child.state)) is None:
                self.unrated.append(child)
            else:
                child.standing = (WON, 0) if outcome == SOLVED else (LOST, game.merit(child.state))
        node.children = [nodes[key] for key in after]
        if len(self.unrated) >= BATCH:
            self.rate()
        return True

    def rate(self) -> None:
        outputs = self.network.evaluate([node.state for node in self.unrated])
        estimates = np.where(np.isfinite(outputs), outputs, -math.inf).tolist()
        for node, estimate in zip(self.unrated, estimates, strict=True):
            node.standing = (OPEN, estimate)
        self.unrated.clear()

    def options(self, state: S) -> list[tuple[A, Node[S]]]:
        """The actions of an expanded state and where they lead: best first, lowest on a tie."""
        options = [
            (action, self.nodes[self.key(self.game.apply(state, action))])
            for action in self.game.actions(state)
        ]
        return sorted(options, key=lambda option: option[1].standing, reverse=True)

    def line(self, state: S) -> Iterator[A]:
        # A node may hold a mirror image of the position on the board, so replay the real one.
        while True:
            action, node = self.options(state)[0]
            yield action
            if node.children is None:
                return
            state = self.game.apply(state, action)

    def ranking(self, state: S) -> Iterator[Choice[A]]:
        """Estimates keep the network's own scale; wins go above them and losses below."""
        standings = {action: node.standing for action, node in self.options(state)}
        finite = [value for kind, value in standings.values() if kind == OPEN and value > -math.inf]
        top, bottom = max([0.0, *finite]), min([0.0, *finite])
        for action, (kind, value) in standings.items():
            if kind == WON:
                yield Choice(action, 1.0 if top < 1 else top + 1, "win")
            elif kind == LOST:
                yield Choice(action, bottom + value, "loss")
            else:
                yield Choice(action, max(value, bottom - 1), None)
