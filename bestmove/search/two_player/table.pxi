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
    """A proof may rest on the moves before its search's root, by which a repetition draws.

    So it is filed under a check that is salted for that search, and no later one finds it.
    """

    cdef Zeros memory
    cdef uint8_t age
    cdef uint32_t salt

    def __init__(self, entries):
        self.memory = Zeros(max(int(entries), MIN_ENTRIES), sizeof(Entry))

    cdef void begin_search(self) noexcept:
        self.age += AGE
        self.salt += 1

    cdef inline Entry* slot(self, Bits key) noexcept nogil:
        return <Entry*>self.memory.data + (<Bits><uint32_t>key * self.memory.length >> 32)

    cdef inline Entry probe(self, Bits key) noexcept nogil:
        """The position's entry, or an empty one if it is not known."""
        cdef Entry entry = self.slot(key)[0]
        if entry.check == self.check_of(key, &entry):
            return entry
        return Entry(check=0, score=0, static_eval=0, move=0, depth=0, flags=0)

    cdef inline void store(self, Bits key, Entry entry) noexcept nogil:
        """Store the entry, unless this search has put a much deeper one of another position."""
        cdef Entry* slot = self.slot(key)
        cdef bint recent = slot.flags ^ self.age < AGE
        cdef bint precious = recent and slot.depth > entry.depth + REPLACE_DEPTH
        if not precious or slot.check == self.check_of(key, slot):
            entry.check, entry.flags = self.check_of(key, &entry), entry.flags % AGE | self.age
            slot[0] = entry

    cdef inline uint32_t check_of(self, Bits key, Entry* entry) noexcept nogil:
        return key >> 32 ^ (self.salt if is_proof(entry) else 0)


cdef inline bint is_proof(Entry* entry) noexcept nogil:
    return entry.flags & BY_RULES or abs(entry.score) >= PROVEN


cdef inline int bounded_eval(Entry* entry, int static_eval) noexcept nogil:
    """The static evaluation, or the stored score where that shows it too high or too low."""
    cdef int bound = LOWER_BOUND if entry.score > static_eval else UPPER_BOUND
    return entry.score if entry.flags & bound and abs(entry.score) < PROVEN else static_eval


cdef inline int shift_mate(int score, int plies) noexcept nogil:
    """Convert a mate's distance: the table counts from the position, the search from the root."""
    if score >= PROVEN:
        return score + plies
    return score - plies if score <= -PROVEN else score
