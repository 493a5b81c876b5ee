# Move ordering. The sooner a refutation is tried, the less alpha-beta has to search.

cdef enum:
    MOST_HISTORY = 1 << 14
    # Each kind of move goes before all of the next kind.
    KNOWN_BEST = 1 << 30
    CAPTURE = 1 << 29
    KILLER = 1 << 28


@cython.final
cdef class Ordering:
    """Remembers the quiet moves that were good enough for a cutoff."""

    cdef int killers[MAX_PLY + 1][2]  # the latest two at each ply, as their codes plus one
    cdef int history[2][4096]  # by side and code: how it has done anywhere

    cdef void rank(self, Move* moves, int* ranks, int size, int ply, int best) noexcept nogil:
        cdef int at, code, order
        for at in range(size):
            code, order = moves[at].code, moves[at].order
            if code + 1 == best:
                ranks[at] = KNOWN_BEST
            elif order:
                ranks[at] = order + (CAPTURE if order > 0 else -MOST_HISTORY)
            elif code + 1 == self.killers[ply][0] or code + 1 == self.killers[ply][1]:
                ranks[at] = KILLER + (code + 1 == self.killers[ply][0])
            else:
                ranks[at] = self.history[ply % 2][code % 4096]

    cdef void reward(self, Move* moves, int cutoff, int ply, int depth) noexcept nogil:
        """The move at `cutoff` refuted the position, and the quiet ones before it did not."""
        cdef int at, bonus = min(16 * depth * depth, MOST_HISTORY // 8)
        cdef int* score
        if moves[cutoff].order:
            return
        if self.killers[ply][0] != moves[cutoff].code + 1:
            self.killers[ply][1] = self.killers[ply][0]
            self.killers[ply][0] = moves[cutoff].code + 1
        for at in range(cutoff + 1):
            if not moves[at].order:
                score = &self.history[ply % 2][moves[at].code % 4096]
                score[0] += (bonus if at == cutoff else -bonus) - score[0] * bonus // MOST_HISTORY


cdef inline void bring_forward(Move* moves, int* ranks, int size, int place) noexcept nogil:
    """Put the best of the remaining moves at `place`. Most are never needed, so none is sorted."""
    cdef int at, best = place, rank = ranks[place]
    for at in range(place + 1, size):
        if ranks[at] > rank:
            best, rank = at, ranks[at]
    moves[place], moves[best] = moves[best], moves[place]
    ranks[best], ranks[place] = ranks[place], rank
