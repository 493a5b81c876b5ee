"""Dots and Boxes, as the guide describes it: lines and boxes are cells on a finer grid."""

from bestmove import Cell, TwoPlayerGame


class Boxes(TwoPlayerGame):
    id = "boxes"
    title = "Dots and Boxes"
    players = ("red", "blue")
    glyphs = {None: ".", "line": "#", "red": "r", "blue": "b"}  # noqa: RUF012

    def __init__(self, rows=2, columns=2):
        height, width = 2 * rows, 2 * columns
        grid = [(r, c) for r in range(height + 1) for c in range(width + 1) if r % 2 or c % 2]
        self.cells = tuple(Cell.at(*place) for place in grid)
        self.boxes = {
            at: [grid.index(side) for side in ((r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1))]
            for at, (r, c) in enumerate(grid)
            if r % 2 and c % 2
        }
        self.opening = (None,) * len(grid), "red"
        self.symmetries = (lambda r, c: (height - r, c), lambda r, c: (r, width - c))

    def actions(self, state):
        return [at for at, mark in enumerate(state[0]) if not mark and at not in self.boxes]

    def apply(self, state, action):
        marks, turn = list(state[0]), state[1]
        marks[action] = "line"
        made = [
            x for x, sides in self.boxes.items() if action in sides and all(marks[s] for s in sides)
        ]
        for box in made:
            marks[box] = turn
        return tuple(marks), turn if made else self.players[turn == "red"]

    def outcome(self, state):
        lead = state[0].count("red") - state[0].count("blue")
        return None if None in state[0] else self.players[lead < 0] if lead else "draw"

    def turn(self, state):
        return state[1]

    def board(self, state):
        return list(state[0])

    def set_up(self, board, player):
        return tuple(board), player


class TwoBoxes(Boxes):
    def __init__(self):
        super().__init__(1, 2)
