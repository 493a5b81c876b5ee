# Pagoda functions, which `proofs.py` explains: how a set of them is tried, and how one is found.

cdef enum:
    GROUP = 32  # pagodas that are tried at once
    GROUP_WORDS = GROUP // 4
    HEAVIEST = 480  # the largest weight of a pagoda that is found; 64 of them fit 16 bits
    PIVOTS_A_HOLE = 6  # the simplex method gives up after so many, as it may go round in a circle

cdef Bits SIGNS = 0x8000800080008000ULL
cdef float TOLERANCE = 1e-4


@cython.final
cdef class Pagodas:
    """Up to `capacity` pagoda functions. Once it is full, a new one replaces the oldest.

    Four weights lie side by side in a word, so that one addition adds to them all.
    """

    cdef int holes, nibbles, capacity, added
    cdef Bits* words  # by group of pagodas, nibble, its pegs, and word within the group
    cdef bytearray table

    def __init__(self, int holes, int capacity, known=()):
        cdef int weights[64]
        cdef int groups = (capacity + GROUP - 1) // GROUP
        self.holes, self.nibbles, self.capacity = holes, (holes + 3) // 4, capacity
        self.table = bytearray(groups * self.nibbles * 16 * GROUP_WORDS * sizeof(Bits))
        self.words = <Bits*><char*>self.table
        for pagoda in known:
            for hole in range(holes):
                weights[hole] = pagoda[hole]
            self.add(weights)

    cdef void add(self, const int* weights) noexcept nogil:
        cdef int place = self.added % self.capacity, shift = 16 * (place % 4), hole, pegs
        cdef Bits* sums
        cdef Bits old, change
        for hole in range(self.holes):
            sums = self.row(place // GROUP, hole // 4, 0) + place % GROUP // 4
            old = (sums[GROUP_WORDS << hole % 4] + SIGNS >> shift & 0xFFFF) - 0x8000
            change = <Bits>weights[hole] - old << shift
            for pegs in range(16):
                sums[GROUP_WORDS * pegs] += (pegs >> hole % 4 & 1) * change
        self.added += 1

    cdef bint allow(self, Bits pegs, int hole) noexcept nogil:
        """Whether the pegs weigh at least as much as the hole, by every pagoda function."""
        cdef Bits spare[GROUP_WORDS]
        cdef Bits* weights
        cdef Bits signs = SIGNS  # each stays set while its pagoda has weight to spare
        cdef int group, nibble, at
        for group in range((min(self.added, self.capacity) + GROUP - 1) // GROUP):
            weights = self.row(group, hole // 4, bit(hole))
            for at in range(GROUP_WORDS):
                spare[at] = SIGNS - weights[at]
            for nibble in range(self.nibbles):
                weights = self.row(group, nibble, pegs)
                for at in range(GROUP_WORDS):
                    spare[at] += weights[at]
            for at in range(GROUP_WORDS):
                signs &= spare[at]
            if signs != SIGNS:
                return False
        return True

    cdef inline Bits* row(self, int group, int nibble, Bits pegs) noexcept nogil:
        """What the pegs in one nibble weigh, by each pagoda of a group."""
        cdef int number = 16 * (group * self.nibbles + nibble) + (pegs >> 4 * nibble & 15)
        return self.words + GROUP_WORDS * number


cdef bint find_pagoda(Jumps jumps, Bits pegs, int goal, int* weights) except -1 nogil:
    """Look for a pagoda function by which the pegs weigh less than the goal, and fill it in.

    The weights are rounded and then checked in whole numbers, so no rounding makes a false proof.
    """
    cdef float prices[64]
    cdef int hole, at, spare = 0
    cdef int* jump
    solve_relaxation(jumps, pegs, goal, prices)
    for hole in range(jumps.holes):
        if not -1.01 < prices[hole] < 1.01:
            return False
        # One more on every hole makes up for what rounding may take from a jump.
        weights[hole] = lrint(HEAVIEST * prices[hole]) + 1
        spare += weights[hole] * <int>(pegs >> hole & 1)
    for at in range(jumps.size):
        jump = jumps.triples[at]
        if weights[jump[0]] + weights[jump[1]] < weights[jump[2]]:
            return False
    return spare < weights[goal]


cdef int solve_relaxation(Jumps jumps, Bits pegs, int goal, float* prices) except -1 nogil:
    """Solve the game's linear relaxation by the simplex method, and give its dual, for each hole.

    In the relaxation any jump may be made at any time, and any fraction of a time. It minimises the
    pegs that are then left over or missing. If any are, the dual is a pagoda that shows why.

    The tableau has a row for each hole, and a last one of reduced costs. Its columns are the jumps,
    each hole's surplus, each hole's shortfall, and the right-hand side.
    """
    cdef int holes = jumps.holes, width = jumps.size + 2 * holes + 1, hole, at, sign
    cdef float* tableau = <float*>calloc((holes + 1) * width, sizeof(float))
    if not tableau:
        with gil:
            raise MemoryError
    cdef float* costs = tableau + holes * width
    cdef float* row
    for at in range(jumps.size):
        tableau[jumps.triples[at][0] * width + at] = tableau[jumps.triples[at][1] * width + at] = 1
        tableau[jumps.triples[at][2] * width + at] = -1
    for at in range(jumps.size, width - 1):
        costs[at] = 1
    for hole in range(holes):
        row = tableau + hole * width
        row[jumps.size + hole], row[jumps.size + holes + hole] = 1, -1
        row[width - 1] = <int>(pegs >> hole & 1) - (hole == goal)
        sign = -1 if row[width - 1] < 0 else 1
        for at in range(width):
            row[at] *= sign
            costs[at] -= row[at]
    for at in range(PIVOTS_A_HOLE * holes):
        if costs[width - 1] > -TOLERANCE or not pivot(tableau, holes, width):
            break
    for hole in range(holes):
        prices[hole] = costs[jumps.size + hole] - 1
    free(tableau)
    return 0


cdef bint pivot(float* tableau, int rows, int width) noexcept nogil:
    """Take one step of the simplex method, by Dantzig's rule. False if the tableau is optimal."""
    cdef float* costs = tableau + rows * width
    cdef float* chosen = NULL
    cdef float* row
    cdef float factor, ratio, least = INFINITY
    cdef int column = 0, number, at
    for at in range(width - 1):
        if costs[at] < costs[column]:
            column = at
    for number in range(rows):
        row = tableau + number * width
        if row[column] > TOLERANCE:
            ratio = (row[width - 1] + TOLERANCE) / row[column]  # on a tie, the largest pivot wins
            if ratio < least:
                chosen, least = row, ratio
    if costs[column] > -TOLERANCE or not chosen:
        return False
    factor = 1 / chosen[column]
    for at in range(width):
        chosen[at] *= factor
    for number in range(rows + 1):
        row = tableau + number * width
        factor = row[column]
        if row != chosen and fabs(factor) > TOLERANCE * TOLERANCE:
            for at in range(width):
                row[at] -= factor * chosen[at]
    return True
