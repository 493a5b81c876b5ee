# The transposition table: what is known of each position that the search has visited.

cdef enum:  # flags
    LOWER_BOUND = 1
    UPPER_BOUND = 2  # a score with both flags is exact
    BY_RULES = 4  # the score owes nothing to the network or to pruning
    HAS_STATIC_EVAL = 8
    AGE = 16  # the flags from this one up count the searches that have used the table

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
    cdef uint8_t age

    def __init__(self, entries):
        self.memory = Zeros(max(int(entries), MIN_ENTRIES), sizeof(Entry))

    cdef void begin_search(self) noexcept:
        self.age += AGE

    cdef inline Entry* slot(self, Bits key) noexcept nogil:
        return <Entry*>self.memory.data + (<Bits><uint32_t>key * self.memory.length >> 32)

    cdef inline Entry probe(self, Bits key) noexcept nogil:
        """The position's entry, or an empty one if it is not known."""
        cdef Entry entry = self.slot(key)[0]
        if entry.check != key >> 32:
            return Entry(check=key >> 32, score=0, static_eval=0, move=0, depth=0, flags=0)
        if self.is_old(&entry):  # a draw by the rules may have needed that search's earlier moves
            entry.flags &= ~BY_RULES
        return entry

    cdef inline void store(self, Bits key, Entry entry) noexcept nogil:
        """Store the entry, unless its slot holds this search's much deeper one of another position."""
        cdef Entry* slot = self.slot(key)
        if slot.check == entry.check or slot.depth <= entry.depth + REPLACE_DEPTH or self.is_old(slot):
            entry.flags = entry.flags % AGE | self.age
            slot[0] = entry

    cdef inline bint is_old(self, Entry* entry) noexcept nogil:
        return entry.flags ^ self.age >= AGE


cdef inline int bounded_eval(Entry* entry, int static_eval) noexcept nogil:
    """The static evaluation, or the stored score where that shows it too high or too low."""
    cdef int bound = LOWER_BOUND if entry.score > static_eval else UPPER_BOUND
    return entry.score if entry.flags & bound and abs(entry.score) < PROVEN else static_eval


cdef inline int shift_mate(int score, int plies) noexcept nogil:
    """Convert a mate's distance: the table counts from the position, the search from the root."""
    if score >= PROVEN:
        return score + plies
    return score - plies if score <= -PROVEN else score
