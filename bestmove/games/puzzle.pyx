"""A puzzle's rules, as one search uses them.

A state is a number of 64 bits, other than 0. Those bits are also the network's inputs.
"""

from bestmove.games.bits cimport Bits


cdef class PuzzleRules:
    cdef int children(self, Bits state, Bits* children, Bits* keys) noexcept nogil:
        """Fill in the state after each action, and its canonical form. Returns their number."""
        return 0

    cdef int action(self, Bits state, Bits child) noexcept:
        """The action that leads from a state to this child of it."""
        return -1

    cdef int verdict(self, Bits state) noexcept nogil:
        """The state's `Verdict`, by arguments that are cheap enough to try on every state."""
        return UNDECIDED

    cdef bint refute(self, Bits state) except -1 nogil:
        """Whether a costly argument proves that there is no solution.

        `verdict` may try the same argument on later states.
        """
        return False

    cdef bint is_over(self, Bits state) noexcept nogil:
        return False

    cdef double merit(self, Bits state) noexcept nogil:
        """As `Puzzle.merit`."""
        return -1

    cdef bint nearest_miss(self, Bits state, Bits ending) except -1 nogil:
        """Whether `ending` is good enough, from an unsolvable `state`, to stop the search."""
        return False
