# The proof search: depth first, with no network, until it finds a solution or has tried everything.

cdef enum:
    FIRST_SLOTS = 1 << 8
    MAX_SLOTS = 1 << 21
    # The rules are asked to refute a state once so many positions below it have been searched:
    # fewer while they succeed, and more while they fail.
    LEAST_PATIENCE = 32
    MOST_PATIENCE = 256
    MAX_LENGTH = 128  # moves in a solution

cdef enum Finding:
    NO_SOLUTION
    SOLUTION
    CUT_OFF


@cython.final
cdef class StateSet:
    """A hash set of states that doubles as it fills. At its largest, it forgets some."""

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
        cdef Bits* home = &self.slots[scramble(state) & self.mask]
        if 3 * self.size <= 2 * self.mask:
            self.find(state)[0] = state
            self.size += 1
        elif self.mask + 1 < MAX_SLOTS:
            self.grow(2 * self.mask + 2)
            self.add(state)
        elif home[0]:  # empty slots are kept, since they end the look-ups
            home[0] = state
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
    cdef Bits path[MAX_LENGTH + 1]  # the states from the root on
    cdef int length  # the moves in the solution, once one is found
    cdef int patience
    cdef int unrefuted  # how many states on the path, from the root, the rules cannot refute

    def __init__(self, PuzzleRules rules, NodeBudget budget):
        self.rules, self.budget, self.lost = rules, budget, StateSet()
        self.patience = LEAST_PATIENCE

    cdef int explore(self, Bits state, int depth) except -1 nogil:
        """Search depth first from an undecided state, and return a `Finding`."""
        cdef Bits children[MAX_CHILDREN]
        cdef Bits keys[MAX_CHILDREN]
        cdef int at, size, verdict, finding
        cdef long long before = self.budget.nodes
        if depth == MAX_LENGTH or self.budget.nodes >= self.until or not self.budget.spend(1):
            return CUT_OFF
        self.unrefuted = min(self.unrefuted, depth)
        size = self.rules.children(state, children, keys)
        for at in range(size):
            prefetch(self.lost.slots + (scramble(keys[at]) & self.lost.mask))
        for at in range(size):
            if self.lost.find(keys[at])[0]:
                continue
            self.path[depth], self.path[depth + 1] = state, children[at]
            verdict = self.rules.verdict(children[at])
            if verdict == SOLVED:
                self.length = depth + 1
                return SOLUTION
            if verdict == UNDECIDED:
                finding = self.explore(children[at], depth + 1)
                if finding != NO_SOLUTION:
                    return finding
                self.lost.add(keys[at])
                if self.budget.nodes - before > self.patience and self.refute(state, depth):
                    break
        return NO_SOLUTION

    cdef tuple solution(self):
        steps = range(self.length)
        return tuple([self.rules.action(self.path[n], self.path[n + 1]) for n in steps])

    cdef bint refute(self, Bits state, int depth) except -1 nogil:
        """Ask the rules, unless they have failed here or further down: they would fail again."""
        if depth < self.unrefuted:
            return False
        if self.rules.refute(state):
            self.patience = max(self.patience // 2, <int>LEAST_PATIENCE)
            return True
        self.patience = min(2 * self.patience, <int>MOST_PATIENCE)
        self.unrefuted = depth + 1
        return False
