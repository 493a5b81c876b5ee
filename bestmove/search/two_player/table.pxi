# The transposition table: what is known of each position that the search has been to.

cdef enum:
    MOST_ENTRIES = 1 << 20  # of 16 bytes each
    ENTRIES_A_SECOND = 3000000  # a table that is larger than it need be is slower

cdef enum:  # flags
    AT_LEAST = 1
    AT_MOST = 2
    SURE = 4  # the score owes nothing to the network
    RATED = 8  # `estimate` is known

cdef struct Entry:
    uint32_t check  # the half of the key that is not the index
    int score
    int estimate
    uint16_t move  # its code plus one, or 0
    uint8_t depth
    uint8_t flags


@cython.final
cdef class Table:
    cdef Zeros memory
    cdef Bits mask

    def __init__(self, positions):
        entries = min(MOST_ENTRIES, 1 << max(8, int(positions).bit_length() - 1))
        self.memory, self.mask = Zeros(entries, sizeof(Entry)), entries - 1

    cdef inline Entry read(self, Bits key) noexcept nogil:
        """An empty entry if the position is not known."""
        cdef Entry entry = (<Entry*>self.memory.data)[key & self.mask]
        if entry.check == key >> 32:
            return entry
        return Entry(check=key >> 32, score=0, estimate=0, move=0, depth=0, flags=0)

    cdef inline void write(self, Bits key, Entry entry) noexcept nogil:
        """A deep search of another position is kept in preference to a shallow one of this."""
        cdef Entry* place = &(<Entry*>self.memory.data)[key & self.mask]
        if place.check == entry.check or place.depth <= entry.depth + 2:
            place[0] = entry


cdef inline int best_guess(Entry* entry) noexcept nogil:
    """The network's estimate, unless an earlier search has shown it too high or too low."""
    cdef int bound = AT_LEAST if entry.score > entry.estimate else AT_MOST
    return entry.score if entry.flags & bound and abs(entry.score) < PROVEN else entry.estimate


cdef inline int shift_mate(int score, int plies) noexcept nogil:
    """The table counts a mate from the position, and the search from the root."""
    return score + plies if score >= PROVEN else score - plies if score <= -PROVEN else score
