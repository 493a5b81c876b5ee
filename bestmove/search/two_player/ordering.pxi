# Move ordering. The sooner a refutation is tried, the less alpha-beta has to search.
#
# The order is: the table's move, good captures, killer moves, quiet moves by their history, and
# last the moves that lose material.

cdef enum:
    MAX_HISTORY = 1 << 14
    HISTORIES = 3  # the main history, and the continuation histories one and two plies back
    HISTORY_SLOTS = 1 << 16
    MOVE_CODES = 4096
    # The ranks at which each kind of move begins.
    TABLE_MOVE = 1 << 30
    CAPTURE = 1 << 29
    KILLER = 1 << 28


@cython.final
cdef class Ordering:
    """Killer moves and histories: which quiet moves have caused cutoffs."""

    cdef int killers[MAX_PLY + 2][2]  # the latest two at each ply, as their codes plus one
    # All the histories share one table. `offsets` says where each starts, for the moves at a ply.
    cdef short history[HISTORY_SLOTS]
    cdef uint16_t offsets[MAX_PLY + 3][HISTORIES]

    cdef inline void set_continuation_history(self, int ply, int code) noexcept nogil:
        """Select the histories for the next two plies, by the move that is made at this one."""
        self.offsets[ply + 1][0] = MOVE_CODES * ((ply + 1) % 2)
        self.offsets[ply + 1][1] = scramble(2 * code + 1)
        self.offsets[ply + 2][2] = scramble(2 * code + 2)

    cdef inline short* history_of(self, int ply, int kind, int code) noexcept nogil:
        return &self.history[(self.offsets[ply][kind] + code % MOVE_CODES) % HISTORY_SLOTS]

    cdef void rank(self, Move* moves, int* ranks, int size, int ply, int table_move) noexcept nogil:
        """Give each move a rank; the highest is tried first."""
        cdef int at, code, order, kind
        self.killers[ply + 1][0] = self.killers[ply + 1][1] = 0
        for at in range(size):
            code, order = moves[at].code, moves[at].order
            if code + 1 == table_move:
                ranks[at] = TABLE_MOVE
            elif order:
                ranks[at] = order + (CAPTURE if order > 0 else -HISTORIES * MAX_HISTORY)
            elif code + 1 == self.killers[ply][0]:
                ranks[at] = KILLER + 1
            elif code + 1 == self.killers[ply][1]:
                ranks[at] = KILLER
            else:
                ranks[at] = 0
                for kind in range(HISTORIES):
                    ranks[at] += self.history_of(ply, kind, code)[0]

    cdef void update(self, Move* moves, int cutoff, int ply, int depth) noexcept nogil:
        """Reward the quiet move at `cutoff`, and penalise the quiet ones that came before it."""
        cdef int at, kind, bonus = min(BONUS_PER_PLY * max(depth, 1) - BONUS_OFFSET, MAX_BONUS)
        cdef short* score
        if moves[cutoff].order:
            return
        if self.killers[ply][0] != moves[cutoff].code + 1:
            self.killers[ply][1] = self.killers[ply][0]
            self.killers[ply][0] = moves[cutoff].code + 1
        for at in range(cutoff + 1):
            if moves[at].order:
                continue
            for kind in range(HISTORIES):
                # The last term is "history gravity", which keeps a score within MAX_HISTORY.
                score = self.history_of(ply, kind, moves[at].code)
                score[0] += (bonus if at == cutoff else -bonus) - score[0] * bonus // MAX_HISTORY


cdef inline void pick_next(Move* moves, int* ranks, int size, int place) noexcept nogil:
    """Swap the best remaining move into `place`. Most are never tried, so they are not sorted."""
    cdef int at, best = place, rank = ranks[place]
    for at in range(place + 1, size):
        if ranks[at] > rank:
            best, rank = at, ranks[at]
    moves[place], moves[best] = moves[best], moves[place]
    ranks[best], ranks[place] = ranks[place], rank
