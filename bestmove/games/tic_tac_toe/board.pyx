"""Tic-tac-toe as the search sees it."""

from bestmove.games.bits cimport Bits, bit, scramble, take_lowest
from bestmove.games.position cimport DRAWN, LOST, OPEN, Move, Position

cdef enum:
    CELLS = 9
    FULL = (1 << CELLS) - 1


cdef class TicTacToePosition(Position):
    """`has_line` says, for each set of cells, whether three of them are in a row."""

    cdef Bits mine[CELLS + 1]  # by ply: the cells of the side to move
    cdef Bits theirs[CELLS + 1]
    cdef unsigned char has_line[FULL + 1]
    cdef object loaded

    def __init__(self, state, bytes has_line):
        self.loaded, self.has_line = state, has_line
        self.mine[0], self.theirs[0] = state.mine & FULL, state.theirs & FULL
        self.load_history(scramble(self.inputs() + 1), 0, ())

    cdef int moves(self, Move* moves, bint captures_only) except -1 nogil:
        cdef Bits empty = FULL & ~(self.mine[self.ply] | self.theirs[self.ply])
        cdef int size = 0
        while empty and not captures_only:
            moves[size] = Move(code=take_lowest(&empty), order=0, detail=0)
            size += 1
        return size

    cdef int make(self, Move* move) except -1 nogil:
        self.mine[self.ply + 1] = self.theirs[self.ply]
        self.theirs[self.ply + 1] = self.mine[self.ply] | bit(move.code)
        self.push(scramble((self.theirs[self.ply] | self.theirs[self.ply + 1] << CELLS) + 1), False)
        return 0

    cdef int status(self) except -1 nogil:
        if self.has_line[self.theirs[self.ply]]:
            return LOST
        return DRAWN if self.mine[self.ply] | self.theirs[self.ply] == FULL else OPEN

    cdef int features(self, Bits* words) except -1 nogil:
        words[0] = self.inputs()
        return self.ply % 2

    cdef object action(self, Move* move):
        return move.code

    cpdef object state(self):
        turn = self.loaded.turn if self.ply % 2 == 0 else "xo".replace(self.loaded.turn, "")
        return type(self.loaded)(self.mine[self.ply], self.theirs[self.ply], turn)

    cdef inline Bits inputs(self) noexcept nogil:
        return self.mine[self.ply] | self.theirs[self.ply] << CELLS
