from bestmove.games.bits cimport Bits

cdef enum:
    MAX_PLY = 96  # how far a search may go from its root
    MAX_PAST = 160  # how many earlier positions are kept, to detect repetitions
    MAX_MOVES = 1024
    MAX_WORDS = 128  # the most 64-bit words in a network's input, at one bit a feature
    VIEWS = 4

cpdef enum Status:  # for the side to move
    OPEN
    REPEATED  # open, but the game has been here before
    DRAWN
    LOST
    WON

cdef struct Move:
    int code  # 16 bits; the low 12 index the history tables, so they mean the same in any position
    int order  # above 0 for a promising capture, below for a move that loses material, else 0
    Bits detail


cdef class Position:
    cdef int ply  # moves made since it was loaded
    cdef int root  # the index in `keys` of the loaded position
    cdef readonly int clock_limit, repetitions  # the counts at which the game is drawn
    cdef Bits keys[MAX_PAST + MAX_PLY + 2]
    cdef int clocks[MAX_PLY + 2]
    cdef bint extra_turns[MAX_PLY + 2]  # by ply: whether the side that has just moved goes again
    cdef bint in_python  # its methods take the interpreter's lock
    cdef bint keys_forget  # positions with one key may have different futures
    cdef bint has_row  # its inputs are any numbers, which `row` gives in place of `features`

    cdef int moves(self, Move* moves, bint captures_only) except -1 nogil
    cdef int make(self, Move* move) except -1 nogil
    cdef bint make_pass(self) noexcept nogil
    cdef void unmake(self) noexcept nogil
    cdef int exchange_loss(self, Move* move) noexcept nogil
    cdef Bits structure(self) noexcept nogil
    cdef int is_unsettled(self) except -1 nogil
    cdef int status(self) except -1 nogil
    cdef int status_without_moves(self) noexcept nogil
    cdef int features(self, Bits* words) except -1 nogil
    cdef const float* row(self) except NULL nogil
    cdef Bits key(self) noexcept nogil
    cdef object action(self, Move* move)
    cpdef object state(self)

    cdef void push(self, Bits key, bint reversible) noexcept nogil
    cdef void load_history(self, Bits key, int clock, tuple past) except *
    cdef tuple past(self)
