"""Solitaire as the rest of bestmove sees it. `pegs.pyx` has its moves."""

import re
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from bestmove.errors import InvalidState, quote
from bestmove.games import grids
from bestmove.games.bitboards import mask, members, unpack
from bestmove.games.interface import (
    SOLVED,
    STUCK,
    Budget,
    Cell,
    Floats,
    Mark,
    Marks,
    PassMark,
    Puzzle,
)
from bestmove.games.reading import read_board
from bestmove.games.solitaire import proofs
from bestmove.games.solitaire.boards import Board
from bestmove.games.solitaire.notation import read_pegs
from bestmove.games.solitaire.pegs import Jumps, PegRules

OUR_DRAWING = re.compile(r"\ufeff?\s*a +b +c[ d-i]*\r?\n[\s1-9.o\[\]]*")


class Jump(NamedTuple):
    source: int
    over: int
    target: int


class Solitaire(Puzzle[int, int]):
    glyphs = {0: ".", 1: "o"}  # noqa: RUF012
    mark_names = {"peg": 1, "hole": 0}  # noqa: RUF012
    budget = Budget(default=2_500_000, max=5_000_000)

    def __init__(self, board: Board) -> None:
        self.id, self.other_ids, self.title = board.id, board.other_ids, board.title
        self.pass_mark = PassMark(board.floor, tolerance=0.01)
        self.folder = Path(__file__).with_name(board.folder)
        self.grid = "triangular" if board.directions == grids.TRIANGULAR else "square"
        self._places = places = [
            (row, column)
            for row, holes in enumerate(board.drawing)
            for column, hole in enumerate(holes)
            if hole != " "
        ]
        self.cells = tuple(Cell.at(*place) for place in places)
        self.features, self.length = len(places), len(places) - 2
        self.jumps = tuple(Jump(*three) for three in grids.threes(places, board.directions))

        empty = "".join(board.drawing).replace(" ", "").index(".")
        self.goals = goals = range(len(places)) if board.ends_anywhere else [empty]
        self.opening = mask(range(len(places))) ^ 1 << empty
        self.puzzles = {name: self.read(state) for name, state in board.puzzles.items()}
        self.solutions = tuple(1 << goal for goal in goals)
        self.symmetries = tuple(
            permutation
            for permutation in grids.symmetries(places, board.directions)
            if permutation[goals[0]] in goals
        )
        rows, columns = zip(*(places[goal] for goal in goals), strict=True)
        middle = round(fmean(rows)), round(fmean(columns))
        self._distances = [abs(row - middle[0]) + abs(col - middle[1]) for row, col in places]
        self._names = [f"{self.cells[a].name}-{self.cells[b].name}" for a, _, b in self.jumps]
        self._jumps = Jumps(len(places), self.jumps, self.symmetries)

    def actions(self, state: int) -> list[int]:
        return self._jumps.actions(state)

    def apply(self, state: int, action: int) -> int:
        return self._jumps.apply(state, action)

    def outcome(self, state: int) -> str | None:
        if not self._jumps.stuck(state):
            return None
        return SOLVED if state in self.solutions else STUCK

    def reward(self, state: int) -> int:
        if not self.outcome(state):
            return 0
        if len(self.solutions) > 1:
            return 1 - state.bit_count()
        return -sum(self._distances[hole] for hole in members(state))

    def encode(self, states: Sequence[int]) -> Floats:
        return unpack(states, self.features)

    def canonical(self, state: int) -> int:
        return self._jumps.canonical(state)

    def earlier(self, state: int) -> list[tuple[int, int]]:
        # A jump that is taken back is a jump with pegs and holes exchanged.
        holes = state ^ (1 << len(self.cells)) - 1
        return [(self.apply(state, action), action) for action in self.actions(holes)]

    def hopeless(self, state: int) -> bool:
        return self.rules().hopeless(state)

    def merit(self, state: int) -> float:
        return self.rules().merit_of(state)

    def nearest_miss(self, state: int, ending: int) -> bool:
        return self.rules().is_nearest_miss(state, ending)

    def rules(self) -> PegRules:
        return self._rules

    @cached_property
    def _rules(self) -> PegRules:
        # Where a lost position's last jump could land: its two pegs must allow no solution.
        solving = {before for goal in self.solutions for before, _ in self.earlier(goal)}
        wrong_holes = {jump.target for jump in self.jumps if mask(jump[:2]) not in solving}
        return PegRules(
            self._jumps,
            mask(self.goals),
            mask(wrong_holes),
            self._distances,
            proofs.classes(self._places, self.jumps),
            sorted(set(proofs.pagodas(self._places, self.jumps)), key=max, reverse=True),
        )

    def read(self, sent: object, player: str | None = None, marks: Marks | None = None) -> int:
        if player is not None:
            raise InvalidState(f"Solitaire has no player {quote(player)}. Leave `player` out.")
        text = sent if isinstance(sent, str) and marks is None else ""
        if len(text) != len(self.cells) or text.strip("01"):
            if OUR_DRAWING.fullmatch(text):
                marks = {name: self.glyphs[mark] for name, mark in self.mark_names.items()}
            text = "".join(map(str, read_board(self, sent, marks, read_pegs)))
        pegs = int(text[::-1], 2)
        if not pegs:
            raise InvalidState("This board has no peg, but a game always leaves one. A peg is 1.")
        return pegs

    def write(self, state: int) -> str:
        return f"{state:0{len(self.cells)}b}"[::-1]

    def board(self, state: int) -> list[Mark]:
        return [state >> hole & 1 for hole in range(len(self.cells))]

    def name(self, state: int, action: int) -> str:
        return self._names[action]

    def path(self, state: int, action: int) -> dict[str, int]:
        source, over, target = self.jumps[action]
        return {"from": source, "over": over, "to": target}
