# Correction history: how the network has erred, in this search, in positions of each structure.

cdef enum:
    CORRECTION_SLOTS = 1 << 13


@cython.final
cdef class Corrections:
    """For each structure, a moving average of how far searches ended above the network's value."""

    cdef int errors[CORRECTION_SLOTS]  # as they would be in a level position

    cdef inline int apply(self, Bits structure, int static_eval) noexcept nogil:
        return static_eval + <int>(self.errors[structure % CORRECTION_SLOTS] * room(static_eval))

    cdef inline void update(
        self, Bits structure, Entry* entry, int static_eval, int margin
    ) noexcept nogil:
        """Learn from a search's result, if its bound shows the corrected evaluation to be wrong."""
        cdef int* error = &self.errors[structure % CORRECTION_SLOTS]
        if bounded_eval(entry, static_eval) == static_eval:
            return
        cdef double found = (entry.score - entry.static_eval) / (room(entry.static_eval) + 1e-3)
        cdef double limit = CORRECTION_LIMIT * margin
        found = max(-limit, min(found, limit))
        error[0] += <int>((found - error[0]) * entry.depth * CORRECTION_RATE)


cdef inline double room(int score) noexcept nogil:
    """How much a distance between values shrinks at this one, since the scale ends at ±1."""
    return 1 - abs(score) / <double>ONE
