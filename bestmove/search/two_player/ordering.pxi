# Move ordering. The sooner a refutation is tried, the less alpha-beta has to search.

cdef enum:
    MOST_HISTORY = 1 << 14
    HISTORIES = 3
    PAIRS = 1 << 16
    # Each kind of move goes before all of the next kind.
    KNOWN_BEST = 1 << 30
    CAPTURE = 1 << 29
    KILLER = 1 << 28


@cython.final
cdef class Ordering:
    """Remembers the quiet moves that were good enough for a cutoff."""

    cdef int killers[MAX_PLY + 2][2]  # the latest two at each ply, as their codes plus one
    # How a move has done: anywhere, after the same move, and after the same move two plies back.
    # All are in one table, where a context says from which place its moves' codes count.
    cdef short history[PAIRS]
    cdef uint16_t contexts[MAX_PLY + 3][HISTORIES]

    cdef inline void follow(self, int ply, int code) noexcept nogil:
        """This move is made at this ply."""
        self.contexts[ply + 1][0] = 4096 * ((ply + 1) % 2)
        self.contexts[ply + 1][1] = scramble(2 * code + 1)
        self.contexts[ply + 2][2] = scramble(2 * code + 2)

    cdef inline short* record(self, int ply, int kind, int code) noexcept nogil:
        return &self.history[(self.contexts[ply][kind] + code % 4096) % PAIRS]

    cdef void rank(self, Move* moves, int* ranks, int size, int ply, int best) noexcept nogil:
        cdef int at, code, order, kind
        self.killers[ply + 1][0] = self.killers[ply + 1][1] = 0
        for at in range(size):
            code, order = moves[at].code, moves[at].order
            if code + 1 == best:
                ranks[at] = KNOWN_BEST
            elif order:
                ranks[at] = order + (CAPTURE if order > 0 else -HISTORIES * MOST_HISTORY)
            elif code + 1 == self.killers[ply][0] or code + 1 == self.killers[ply][1]:
                ranks[at] = KILLER + (code + 1 == self.killers[ply][0])
            else:
                ranks[at] = 0
                for kind in range(HISTORIES):
                    ranks[at] += self.record(ply, kind, code)[0]

    cdef void reward(self, Move* moves, int cutoff, int ply, int depth) noexcept nogil:
        """The move at `cutoff` refuted the position, and the quiet ones before it did not."""
        cdef int at, kind, bonus = min(300 * max(depth, 1) - 150, MOST_HISTORY // 8)
        cdef short* score
        if moves[cutoff].order:
            return
        if self.killers[ply][0] != moves[cutoff].code + 1:
            self.killers[ply][1] = self.killers[ply][0]
            self.killers[ply][0] = moves[cutoff].code + 1
        for at in range(cutoff + 1):
            for kind in range(0 if moves[at].order else HISTORIES):
                score = self.record(ply, kind, moves[at].code)
                score[0] += (bonus if at == cutoff else -bonus) - score[0] * bonus // MOST_HISTORY


cdef inline void bring_forward(Move* moves, int* ranks, int size, int place) noexcept nogil:
    """Put the best of the remaining moves at `place`. Most are never needed, so none is sorted."""
    cdef int at, best = place, rank = ranks[place]
    for at in range(place + 1, size):
        if ranks[at] > rank:
            best, rank = at, ranks[at]
    moves[place], moves[best] = moves[best], moves[place]
    ranks[best], ranks[place] = ranks[place], rank
