from bestmove.games.bits cimport Bits

cdef enum:
    MAX_CHILDREN = 384

cdef enum Verdict:
    UNDECIDED
    SOLVED
    STUCK
    HOPELESS  # it has moves, but no solution


cdef class PuzzleRules:
    cdef int children(self, Bits state, Bits* children, Bits* keys) except -1 nogil
    cdef int verdict(self, Bits state) except -1 nogil
    cdef bint is_over(self, Bits state) except -1 nogil
    cdef double merit(self, Bits state) except? 0 nogil
    cdef bint nearest_miss(self, Bits state, Bits ending) except -1 nogil
    cdef Bits number(self, state) except? 0
    cdef object state(self, Bits number)
