"""The `Game` for solitaire. Move generation is in `pegs.pyx`."""

import re
from collections.abc import Iterator, Sequence
from copy import copy
from functools import cached_property
from itertools import chain
from statistics import fmean
from typing import NamedTuple

from bestmove.errors import InvalidRequest, InvalidState, quote
from bestmove.games import grids
from bestmove.games.bitboards import mask, members, unpack
from bestmove.games.game import Puzzle
from bestmove.games.interface.encoding import Floats
from bestmove.games.interface.looks import Cell, Mark
from bestmove.games.interface.notation import Marks
from bestmove.games.interface.rules import SOLVED, STUCK
from bestmove.games.interface.settings import Budget, Exam, Questions
from bestmove.games.interface.text import plain
from bestmove.games.reading.boards import read_board
from bestmove.games.solitaire import proofs
from bestmove.games.solitaire.boards import ANYWHERE, Board
from bestmove.games.solitaire.notation import read_jumps, read_pegs
from bestmove.games.solitaire.pegs import Invariants, Jumps, PegRules

TOLERANCE = 0.01  # how far below its rival's a model's score may be, and pass the gate
OUR_DRAWING = re.compile(r"\ufeff?\s*a(?: +[b-z])* *\r?\n( *[0-9][\s0-9.o\[\]]*)")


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
        self.exam = Exam(Questions.BACKWARD, TOLERANCE, lead=0.25)
        if board.folder:
            self.exam = Exam(board.folder / "exam.csv", TOLERANCE, board.floor)
        self.folder, self._board = board.folder, board
        self.grid = "triangular" if board.directions == grids.TRIANGULAR else "square"
        self._places = places = board.places
        self.cells = tuple(Cell.at(*place) for place in places)
        self.jumps = tuple(Jump(*three) for three in grids.threes(places, board.directions))
        self._names = [f"{self.cells[a].name}-{self.cells[b].name}" for a, _, b in self.jumps]
        holes = "".join(board.drawing).replace(" ", "")
        self.opening = mask(at for at, hole in enumerate(holes) if hole == "o")
        self.features, self.length = len(places), holes.count("o") - 1
        self.puzzles = {name: self.read(state) for name, state in board.puzzles.items()}
        self._usual, self._variants = self, dict[str, Solitaire]()
        self._aim_at(board.goal or self.cells[holes.index(".")].name)
        self._variants[self._goal] = self

    def _aim_at(self, goal: str) -> None:
        places, names = self._places, [cell.name for cell in self.cells]
        self._goal = goal
        self.goals = goals = range(len(places)) if goal == ANYWHERE else [names.index(goal)]
        self.solutions = tuple(1 << goal for goal in goals)
        self.row_symmetries = tuple(
            permutation
            for permutation in grids.symmetries(places, self._board.directions)
            if permutation[goals[0]] in goals
        )
        rows, columns = zip(*(places[goal] for goal in goals), strict=True)
        middle = round(fmean(rows)), round(fmean(columns))
        self._distances = [abs(row - middle[0]) + abs(col - middle[1]) for row, col in places]
        self.compiled_jumps = Jumps(len(places), self.jumps, self.row_symmetries)
        self._goal_holes = mask(goals)
        # The holes in which an unsolvable position could leave its last peg: the targets of jumps
        # whose two pegs allow no solution.
        solving = {before for goal in self.solutions for before, _ in self.earlier(goal)}
        self._wrong_holes = mask({j.target for j in self.jumps if mask(j[:2]) not in solving})

    def with_goal(self, goal: str) -> "Solitaire":
        """The same board, played to another hole. It shares the board's models."""
        if (name := plain(goal).strip().lower()) not in self._variants:
            if name not in (ANYWHERE, *(cell.name for cell in self.cells)):
                raise InvalidRequest(
                    f"A `goal` is `{ANYWHERE}`, or a hole's name such as {self.cells[0].name}. "
                    f"{self.id} has no hole {quote(goal)}."
                )
            variant = copy(self)
            variant.variant = name
            variant._aim_at(name)
            self._variants[name] = variant
        return self._variants[name]

    def describe_rules(self) -> Iterator[bytes]:
        yield repr((self._places, self.jumps, self.opening, self._usual._goal)).encode()

    def actions(self, state: int) -> list[int]:
        return self.compiled_jumps.actions(state)

    def apply(self, state: int, action: int) -> int:
        return self.compiled_jumps.apply(state, action)

    def outcome(self, state: int) -> str | None:
        if not self.compiled_jumps.stuck(state):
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
        return self.compiled_jumps.canonical(state)

    def earlier(self, state: int) -> list[tuple[int, int]]:
        # A jump that is taken back is a jump with pegs and holes exchanged.
        holes = state ^ (1 << len(self.cells)) - 1
        return [(self.apply(state, action), action) for action in self.actions(holes)]

    def hopeless(self, state: int) -> bool:
        return self.rules().hopeless(state)

    def merit(self, state: int) -> float:
        return self.rules().merit_of(state)

    def rules(self) -> PegRules:
        aim = self._goal_holes, self._wrong_holes, self._distances
        return PegRules(self.compiled_jumps, self._usual._invariants, *aim)

    @cached_property
    def _invariants(self) -> Invariants:
        pagodas = sorted(set(proofs.pagodas(self._places, self.jumps)), key=max, reverse=True)
        return Invariants(proofs.classes(self._places, self.jumps), pagodas)

    def read(self, sent: object, player: str | None = None, marks: Marks | None = None) -> int:
        if player is not None:
            raise InvalidState(f"Solitaire has no player {quote(player)}. Leave `player` out.")
        text = sent if isinstance(sent, str) and marks is None else ""
        if len(text) != len(self.cells) or text.strip("01"):
            if drawn := OUR_DRAWING.fullmatch(text):  # its labels could be taken for holes
                rows = [re.findall("[.o]", row) for row in drawn[1].strip().splitlines()]
                sent = rows if len(rows) < len(self.cells) else [*chain(*rows)]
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

    def legs(self, typed: str) -> list[str]:
        return read_jumps(typed)

    def path(self, state: int, action: int) -> dict[str, int]:
        source, over, target = self.jumps[action]
        return {"from": source, "over": over, "to": target}
