"""The small own game in this folder's registry. Random play misses some of its moves."""

from bestmove import Cell, TwoPlayerGame

HEAPS = (2, 3, 5, 7)
OTHER = {"first": "second", "second": "first"}


class Heaps(TwoPlayerGame):
    id = "heaps"
    title = "Four heaps"
    players = tuple(OTHER)
    cells = tuple(Cell.at(0, column) for column in range(len(HEAPS)))
    glyphs = {count: str(count) for count in range(8)}  # noqa: RUF012
    opening = (HEAPS, "first")

    def actions(self, state):
        """The tens are the heap, and the ones are what is left of it."""
        return [10 * at + left for at, count in enumerate(state[0]) for left in range(count)]

    def apply(self, state, action):
        (heaps, turn), (at, left) = state, divmod(action, 10)
        return (*heaps[:at], left, *heaps[at + 1 :]), OTHER[turn]

    def outcome(self, state):
        return None if any(state[0]) else OTHER[state[1]]

    def turn(self, state):
        return state[1]

    def board(self, state):
        return list(state[0])

    def set_up(self, board, player):
        return tuple(board), player
