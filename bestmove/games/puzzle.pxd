from bestmove.games.bits cimport Bits

cdef enum:
    MAX_CHILDREN = 384

cdef enum Verdict:
    UNDECIDED
    SOLVED
    STUCK
    HOPELESS  # it has moves, but no solution


cdef class PuzzleRules:
    cdef int children(self, Bits state, Bits* children, Bits* keys) noexcept nogil
    cdef int action(self, Bits state, Bits child) noexcept
    cdef int verdict(self, Bits state) noexcept nogil
    cdef bint refute(self, Bits state) except -1 nogil
    cdef bint is_over(self, Bits state) noexcept nogil
    cdef double merit(self, Bits state) noexcept nogil
    cdef bint nearest_miss(self, Bits state, Bits ending) except -1 nogil
