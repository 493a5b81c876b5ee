"""Peg solitaire, on a board that is given as a drawing. A state has one bit for each peg."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from bestmove.errors import InvalidState, quote
from bestmove.games.bitboards import Symmetries, mask, members, unpack
from bestmove.games.interface import SOLVED, STUCK, Budget, Cell, Floats, Game, Mark, PassMark
from bestmove.games.reading import read_board

ENGLISH = (
    "  ooo  ",
    "  ooo  ",
    "ooooooo",
    "ooo.ooo",
    "ooooooo",
    "  ooo  ",
    "  ooo  ",
)
DIRECTIONS = ((-1, 0), (1, 0), (0, -1), (0, 1))  # up, down, left, right: the order of actions
MARKS: dict[str, Mark] = {"0": 0, "1": 1}


class Jump(NamedTuple):
    source: int
    over: int
    target: int


class Solitaire(Game[int, int]):
    """In `shape`, `o` is a peg and `.` is the hole that starts empty and takes the last peg."""

    players = ()
    glyphs = {0: ".", 1: "o"}  # noqa: RUF012
    budget = Budget(default=50_000, max=250_000)
    pass_mark = PassMark(floor=0.5, tolerance=0.01)

    def __init__(self, game_id: str, shape: Sequence[str], other_ids: tuple[str, ...] = ()) -> None:
        self.id, self.other_ids = game_id, other_ids
        self.cells = tuple(
            Cell.at(row, column)
            for row, holes in enumerate(shape)
            for column, hole in enumerate(holes)
            if hole != " "
        )
        self.features = len(self.cells)
        [centre] = [cell for cell in self.cells if shape[cell.row][cell.column] == "."]
        self.goal = 1 << self.cells.index(centre)
        self.opening = mask(range(len(self.cells))) ^ self.goal

        # Holes by their place relative to the centre, about which the board turns and mirrors.
        holes = {
            (cell.row - centre.row, cell.column - centre.column): index
            for index, cell in enumerate(self.cells)
        }
        self.jumps = tuple(_jumps(holes))
        self.symmetries = Symmetries(list(_permutations(holes)))
        self._distances = [abs(row) + abs(column) for row, column in holes]
        # For each action: the three holes that it changes, and the two of them that need a peg.
        self._patterns = [
            (action, mask(jump), mask((jump.source, jump.over)))
            for action, jump in enumerate(self.jumps)
        ]

    def actions(self, state: int) -> list[int]:
        return [action for action, holes, pegs in self._patterns if state & holes == pegs]

    def apply(self, state: int, action: int) -> int:
        return state ^ self._patterns[action][1]

    def outcome(self, state: int) -> str | None:
        for _, holes, pegs in self._patterns:
            if state & holes == pegs:
                return None
        return SOLVED if state == self.goal else STUCK

    def reward(self, state: int) -> int:
        return -self._distance(state) if self.outcome(state) else 0

    def encode(self, states: Sequence[int]) -> Floats:
        return unpack(states, self.features)

    def canonical(self, state: int) -> int:
        return min(self.symmetries.images(state))

    def merit(self, state: int) -> float:
        """Fewer pegs first, and then pegs nearer the centre."""
        return -(1000 * state.bit_count() + self._distance(state)) / 1000

    def _distance(self, state: int) -> int:
        return sum(self._distances[peg] for peg in members(state))

    def read(self, sent: object, player: str | None = None) -> int:
        if player is not None:
            raise InvalidState(f"Solitaire has no player {quote(player)}. Leave `player` out.")
        pegs = mask(index for index, peg in enumerate(read_board(self, sent, MARKS)) if peg)
        if not pegs:
            raise InvalidState("This board has no peg, but a game always leaves one. A peg is 1.")
        return pegs

    def write(self, state: int) -> str:
        return "".join(map(str, self.board(state)))

    def board(self, state: int) -> list[Mark]:
        return [state >> hole & 1 for hole in range(len(self.cells))]

    def name(self, state: int, action: int) -> str:
        jump = self.jumps[action]
        return f"{self.cells[jump.source].name}-{self.cells[jump.target].name}"

    def path(self, state: int, action: int) -> dict[str, int]:
        return dict(zip(("from", "over", "to"), self.jumps[action], strict=True))


def _jumps(holes: dict[tuple[int, int], int]) -> Iterator[Jump]:
    for (row, column), (down, right) in product(holes, DIRECTIONS):
        places = [(row + n * down, column + n * right) for n in range(3)]
        if all(place in holes for place in places):
            yield Jump(*(holes[place] for place in places))


def _permutations(holes: dict[tuple[int, int], int]) -> Iterator[list[int]]:
    """Where each hole goes, for each turn or mirror that maps the board onto itself."""
    for transposed, down, right in product((False, True), (1, -1), (1, -1)):
        images = [(down * row, right * column) for row, column in holes]
        if transposed:
            images = [(column, row) for row, column in images]
        if all(image in holes for image in images):
            yield [holes[image] for image in images]
