# The transposition table: what is known of each position that the search has visited.

cdef enum:  # flags
    LOWER_BOUND = 1
    UPPER_BOUND = 2  # a score with both flags is exact
    BY_RULES = 4  # the score owes nothing to the network or to pruning
    HAS_STATIC_EVAL = 8

cdef struct Entry:
    uint32_t check  # the half of the key that is not the index
    int score
    int static_eval
    uint16_t move  # the best move's code plus one, or 0
    uint8_t depth
    uint8_t flags


@cython.final
cdef class TranspositionTable:
    cdef Zeros memory
    cdef Bits mask

    def __init__(self, positions):
        entries = min(MAX_ENTRIES, 1 << max(8, int(positions).bit_length() - 1))
        self.memory, self.mask = Zeros(entries, sizeof(Entry)), entries - 1

    cdef inline Entry probe(self, Bits key) noexcept nogil:
        """The position's entry, or an empty one if it is not known."""
        cdef Entry entry = (<Entry*>self.memory.data)[key & self.mask]
        if entry.check == key >> 32:
            return entry
        return Entry(check=key >> 32, score=0, static_eval=0, move=0, depth=0, flags=0)

    cdef inline void store(self, Bits key, Entry entry) noexcept nogil:
        """Store the entry, unless its slot holds a much deeper search of another position."""
        cdef Entry* slot = &(<Entry*>self.memory.data)[key & self.mask]
        if slot.check == entry.check or slot.depth <= entry.depth + REPLACE_DEPTH:
            slot[0] = entry


cdef inline int corrected_eval(Entry* entry) noexcept nogil:
    """The static evaluation, or the stored score where that shows it too high or too low."""
    cdef int bound = LOWER_BOUND if entry.score > entry.static_eval else UPPER_BOUND
    return entry.score if entry.flags & bound and abs(entry.score) < PROVEN else entry.static_eval


cdef inline int shift_mate(int score, int plies) noexcept nogil:
    """Convert a mate's distance: the table counts from the position, the search from the root."""
    if score >= PROVEN:
        return score + plies
    return score - plies if score <= -PROVEN else score
