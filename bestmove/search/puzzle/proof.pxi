# The proof search: depth first, with no network, until it finds a solution or has tried everything.

cdef enum:
    FIRST_SLOTS = 1 << 10
    MAX_LENGTH = 128  # moves in a solution

cdef enum Finding:
    NO_SOLUTION
    SOLUTION
    CUT_OFF


@cython.final
cdef class StateSet:
    """A hash set of states that doubles as it fills."""

    cdef Zeros memory
    cdef Bits* slots
    cdef Bits mask, size

    def __init__(self):
        self.grow(FIRST_SLOTS)

    cdef inline Bits* find(self, Bits state) noexcept nogil:
        """The slot that holds the state, or else the empty one that it would take."""
        cdef Bits at = scramble(state) & self.mask
        while self.slots[at] and self.slots[at] != state:
            at = at + 1 & self.mask
        return &self.slots[at]

    cdef inline int add(self, Bits state) except -1 nogil:
        self.find(state)[0] = state
        self.size += 1
        if 3 * self.size > 2 * self.mask:
            self.grow(2 * self.mask + 2)
        return 0

    cdef int grow(self, Bits slots) except -1 with gil:
        cdef Zeros old = self.memory
        cdef Bits* states = self.slots
        cdef Bits at, before = 0 if old is None else self.mask + 1
        self.memory = Zeros(slots, sizeof(Bits))
        self.slots, self.mask = <Bits*>self.memory.data, slots - 1
        with nogil:
            for at in range(before):
                if states[at]:
                    self.find(states[at])[0] = states[at]
        return 0


@cython.final
cdef class ProofSearch:
    cdef PuzzleRules rules
    cdef NodeBudget budget
    cdef StateSet lost  # the states proven lost, up to symmetry, which later turns skip
    cdef long long until  # the count of positions at which this turn ends
    cdef int path[MAX_LENGTH]  # the solution, as each move's index among its position's actions
    cdef int length

    def __init__(self, PuzzleRules rules, NodeBudget budget):
        self.rules, self.budget, self.lost = rules, budget, StateSet()

    cdef int explore(self, Bits state, int depth) except -1 nogil:
        """Search depth first from an undecided state, and return a `Finding`."""
        cdef Bits children[MAX_CHILDREN]
        cdef Bits keys[MAX_CHILDREN]
        cdef int at, size, verdict, finding
        if depth == MAX_LENGTH or self.budget.nodes >= self.until or not self.budget.spend(1):
            return CUT_OFF
        size = self.rules.children(state, children, keys)
        for at in range(size):
            prefetch(self.lost.slots + (scramble(keys[at]) & self.lost.mask))
        for at in range(size):
            if self.lost.find(keys[at])[0]:
                continue
            self.path[depth] = at
            verdict = self.rules.verdict(children[at])
            if verdict == SOLVED:
                self.length = depth + 1
                return SOLUTION
            if verdict == UNDECIDED:
                finding = self.explore(children[at], depth + 1)
                if finding != NO_SOLUTION:
                    return finding
                self.lost.add(keys[at])
        return NO_SOLUTION
