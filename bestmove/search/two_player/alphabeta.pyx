"""Principal variation search: alpha-beta that tries to show each later move worse than the first.

Scores are whole numbers, for the side to move. The network's lie within ±`ONE`, and those of a
finished game beyond ±`PROVEN`. No shortcut ever gives such a score, so what the search proves is
true. `root.py` drives it.
"""

cimport cython
from libc.math cimport isfinite, log, lrint
from libc.stdint cimport uint8_t, uint16_t, uint32_t
from libc.string cimport memcpy

from bestmove.games.bits cimport Bits, scramble
from bestmove.games.position cimport (
    DRAWN, LOST, MAX_MOVES, MAX_PLY, OPEN, REPEATED, Move, Position
)
from bestmove.network.dense cimport Accumulator
from bestmove.search.budget cimport NodeBudget
from bestmove.search.memory cimport Zeros

cpdef enum Score:
    ONE = 1 << 24
    PROVEN = 1 << 25
    WIN = 1 << 26  # less the plies that it takes, so that wins are hurried and losses put off

cdef enum:
    FAILED = 1 << 28  # no score: an exception is on its way up
    UNKNOWN = 1 << 27
    FUTILE_DEPTH = 6  # futility is judged only this near the horizon
    QUICK_CAPTURES = 3  # plies, in `play`: an untrained network would follow them without end

include "table.pxi"
include "ordering.pxi"

cdef struct Ply:
    Move moves[MAX_MOVES]
    int ranks[MAX_MOVES]
    Move line[MAX_PLY + 1]  # the play expected from here
    int line_length
    int estimate
    bint improving  # the estimate has not fallen since the mover's last turn

cdef double LOGARITHMS[MAX_MOVES + 1]
for _number in range(1, MAX_MOVES + 1):
    LOGARITHMS[_number] = log(_number)


@cython.final
cdef class AlphaBeta:
    cdef Position position
    cdef NodeBudget budget
    cdef object network
    cdef Accumulator accumulator  # None for a network that has to be called in batches
    cdef Table table
    cdef Ordering ordering
    cdef Zeros memory
    cdef Ply* plies
    cdef bint reductions, extensions, stopped, thorough
    cdef int margin, horizon
    cdef int last_capture  # the ply from which the quiescence search tries none
    cdef long long guesses  # how often a score has come from anything but the rules
    cdef dict places  # of the root's actions, among its moves

    def __init__(self, network, state, NodeBudget budget not None, entries=None):
        pruning, dense = network.game.pruning, getattr(network, "dense", None)
        self.position, self.network = network.game.searchable(state), network
        self.budget, self.accumulator = budget, Accumulator(dense) if dense else None
        self.table = Table(entries or min(budget.limit, budget.seconds * ENTRIES_A_SECOND))
        self.ordering = Ordering()
        self.memory = Zeros(MAX_PLY + 1, sizeof(Ply))
        self.plies = <Ply*>self.memory.data
        self.reductions, self.extensions = pruning.reductions, pruning.extensions
        self.margin, self.last_capture = pruning.margin * ONE, MAX_PLY
        self.plies[0].estimate = UNKNOWN
        cdef Move* moves = self.plies[0].moves
        size = self.position.moves(moves, False)
        self.places = {self.position.action(&moves[at]): at for at in range(size)}

    def score(self, action, int depth, int alpha, int beta, bint thorough=False):
        """What a root action is worth, with `depth` plies after it, and whether that is sure.

        The score is exact between `alpha` and `beta`, and a bound outside them. A `thorough` search
        reduces and extends nothing. None if the budget ran out.
        """
        cdef int score, at = self.places[action]
        cdef long long guesses = self.guesses
        self.thorough, self.horizon, self.stopped = thorough, depth, False
        with nogil:
            self.make(&self.plies[0].moves[at])
            score = -self.search(depth, -beta, -alpha)
            self.position.unmake()
            self.extend_line(&self.plies[0].moves[at])
        return None if self.stopped else (score, self.guesses == guesses)

    def play(self, state, int depth):
        """The best action in any open state, its score, and whether it is a capture.

        This is for games by the thousand, in which the other actions' values are of no use. It
        searches to a fixed depth, and keeps its table from one call to the next.
        """
        self.position, self.places = self.network.game.searchable(state), {}
        cdef Entry entry = self.table.read(self.position.key())
        cdef bint unsettled = self.position.is_unsettled()
        cdef int horizon, score = 0
        with nogil:
            for horizon in range(1, depth + 1):
                self.horizon, self.last_capture = horizon, horizon + QUICK_CAPTURES
                score = self.try_moves(&entry, horizon, -WIN, WIN, unsettled)
        return self.position.action(self.plies[0].line), score, self.plies[0].line[0].order > 0

    def line(self):
        """The play that the latest call of `score` expects."""
        cdef Move moves[MAX_MOVES]
        cdef Ply* root = self.plies
        actions = []
        for at in range(root.line_length):
            self.position.moves(moves, False)  # a game in Python numbers its moves here
            actions.append(self.position.action(&root.line[at]))
            self.position.make(&root.line[at])
        for _ in actions:
            self.position.unmake()
        return tuple(actions)

    cdef int search(self, int depth, int alpha, int beta) except FAILED nogil:
        cdef int ply = self.position.ply, score = self.enter()
        if score != UNKNOWN:
            return score

        # Mate distance pruning: nothing here can beat a mate that is nearer the root.
        if alpha >= WIN - ply - 1:
            return alpha
        if beta <= ply - WIN:
            return beta

        cdef bint unsettled = self.position.is_unsettled(), principal = beta - alpha > 1
        if unsettled and self.extensions and not self.thorough and ply <= 2 * self.horizon:
            depth += 1
        depth = max(depth, 0)

        # The table. A principal line is searched anyway, so that it can be told to its end.
        cdef Entry entry = self.table.read(self.position.key())
        score = shift_mate(entry.score, -ply)
        if not principal and (entry.flags & SURE or entry.depth >= depth and not self.thorough):
            if entry.flags & (AT_LEAST if score >= beta else AT_MOST):
                self.guesses += not entry.flags & SURE
                return score

        if ply == MAX_PLY:
            return self.guess(self.estimate(&entry))
        if depth == 0 and not unsettled:
            return self.quiesce(&entry, alpha, beta)

        # Shortcuts, for a quiet position whose score need only be shown high or low enough.
        cdef bint prunable = self.margin and not unsettled and abs(beta) < PROVEN
        self.note(self.estimate(&entry) if prunable else UNKNOWN)
        if prunable and not principal:
            score = self.without_moving(best_guess(&entry), depth, beta)
            if score >= beta:
                self.table.write(self.position.key(), entry)
                return self.guess(score)
        if self.reductions and not self.thorough and depth > 3 and not entry.move:
            depth -= 1  # it has not mattered so far, and its moves are in no good order
        return self.try_moves(&entry, depth, alpha, beta, unsettled)

    cdef inline int make(self, Move* move) except -1 nogil:
        self.ordering.follow(self.position.ply, move.code)
        return self.position.make(move)

    cdef inline void note(self, int estimate) noexcept nogil:
        cdef Ply* here = &self.plies[self.position.ply]
        cdef int earlier = here[-2].estimate if self.position.ply > 1 else UNKNOWN
        here.estimate, here.improving = estimate, earlier == UNKNOWN or estimate >= earlier

    cdef inline int enter(self) except FAILED nogil:
        """Count the position, and give its score if that needs no search."""
        self.plies[self.position.ply].line_length = 0
        if not self.budget.spend(1):
            self.stopped = True
            return 0
        cdef int status = self.position.status()
        if status == OPEN:
            return UNKNOWN
        if status == REPEATED:  # what could be done once can be done again
            return self.guess(0)
        return self.final_score(status)

    cdef int without_moving(self, int estimate, int depth, int beta) except FAILED nogil:
        """Reverse futility and null-move pruning. At least `beta` if no move need be tried."""
        if estimate < beta:
            return estimate
        cdef double plies = depth - 0.5 * self.plies[self.position.ply].improving
        if depth <= FUTILE_DEPTH and estimate - plies * self.gain(estimate) >= beta:
            return (estimate + beta) // 2
        if depth < 2 or not self.position.make_pass():
            return -WIN
        self.ordering.follow(self.position.ply - 1, 0)
        cdef int score = -self.search(depth - 4 - depth // 4, -beta, 1 - beta)
        self.position.unmake()
        return min(score, <int>ONE)  # a pass proves no win

    cdef int try_moves(
        self, Entry* entry, int depth, int alpha, int beta, bint unsettled
    ) except FAILED nogil:
        cdef int ply = self.position.ply, best = -WIN, floor = alpha, at, score
        cdef Ply* here = &self.plies[ply]
        cdef long long guesses = self.guesses
        cdef int size = self.list_moves(entry, False)
        if not size:
            return self.final_score(self.position.status_without_moves())
        for at in range(size):
            bring_forward(here.moves, here.ranks, size, at)
            # A principal line tries every move: a late one may be all that saves a piece.
            if at and beta - alpha == 1 and best > -PROVEN and self.is_futile(at, depth, floor):
                self.guesses += 1
                break
            self.make(&here.moves[at])
            score = self.follow(at, depth, floor, beta, here.ranks[at] < KILLER and not unsettled)
            self.position.unmake()
            if self.stopped:
                return 0
            best = max(best, score)
            if score > floor:
                floor, entry.move = score, here.moves[at].code + 1
                self.extend_line(&here.moves[at])
            if score >= beta:
                self.ordering.reward(here.moves, at, ply, depth)
                break
        self.remember(entry, depth, best, alpha, beta, self.guesses == guesses)
        return best

    cdef inline bint is_futile(self, int place, int depth, int alpha) noexcept nogil:
        """Whether this quiet move and those after it are too late, or too little, to matter."""
        cdef Ply* here = &self.plies[self.position.ply]
        if here.estimate == UNKNOWN or depth > FUTILE_DEPTH or here.ranks[place] >= KILLER:
            return False
        if place > 3 + depth * depth * (1 + here.improving):
            return True
        return here.estimate + (depth + 1) * self.gain(here.estimate) <= alpha

    cdef inline int follow(
        self, int place, int depth, int alpha, int beta, bint quiet
    ) except FAILED nogil:
        """The score of the move that has just been made, which was `place`th in the order."""
        cdef int reduction = 0, score
        if place == 0:
            return -self.search(depth - 1, -beta, -alpha)
        if self.reductions and quiet and depth > 2 and place > 1 and not self.thorough:
            reduction = <int>lateness(&self.plies[self.position.ply - 1], place, depth)
            reduction -= (beta - alpha > 1) + self.position.is_unsettled()
            reduction = max(0, min(reduction, depth - 2))
        score = -self.search(depth - 1 - reduction, -alpha - 1, -alpha)
        if score > alpha and reduction:
            score = -self.search(depth - 1, -alpha - 1, -alpha)
        if alpha < score < beta:
            score = -self.search(depth - 1, -beta, -alpha)
        return score

    cdef int quiesce(self, Entry* entry, int alpha, int beta) except FAILED nogil:
        """Past the horizon the mover may stand pat on the network's word, or capture."""
        if alpha >= PROVEN or beta <= -PROVEN:  # only a mate would matter, and this is none
            return self.guess(ONE if alpha >= PROVEN else -ONE)
        cdef Ply* here = &self.plies[self.position.ply]
        cdef int best = self.guess(self.estimate(entry)), at, score
        here.estimate = best
        cdef bint stands = best >= beta or self.position.ply >= self.last_capture
        cdef int size = 0 if stands else self.list_moves(entry, True)
        for at in range(size):
            bring_forward(here.moves, here.ranks, size, at)
            if here.moves[at].order < 0:
                continue
            self.make(&here.moves[at])
            score = -self.search(0, -beta, -max(alpha, best))
            self.position.unmake()
            if self.stopped:
                return 0
            if score > best:
                best, entry.move = score, here.moves[at].code + 1
                self.extend_line(&here.moves[at])
            if score >= beta:
                break
        if not entry.depth:
            self.remember(entry, 0, best, alpha, beta, False)
        return best

    cdef int list_moves(self, Entry* entry, bint captures_only) except -1 nogil:
        cdef int ply = self.position.ply
        cdef Ply* here = &self.plies[ply]
        cdef int size = self.position.moves(here.moves, captures_only)
        self.ordering.rank(here.moves, here.ranks, size, ply, entry.move)
        if self.accumulator is None and size:
            with gil:
                self.rate_children(here, size)
        return size

    cdef int estimate(self, Entry* entry) except FAILED nogil:
        """The network's word on the position, which `entry` keeps."""
        if not entry.flags & RATED:
            if self.accumulator is not None:
                entry.estimate = as_score(self.accumulator.rate(self.position))
            else:
                with gil:
                    entry.estimate = as_score(self.network.evaluate([self.position.state()])[0])
            entry.flags |= RATED
        return entry.estimate

    cdef rate_children(self, Ply* here, int size):
        """One call rates all that the moves lead to, for the table and for their order."""
        cdef Entry entry
        cdef int at
        unrated = {}
        for at in range(size):
            self.position.make(&here.moves[at])
            entry = self.table.read(self.position.key())
            if not entry.flags & RATED:
                unrated[at] = self.position.key(), self.position.state()
            elif not here.moves[at].order and here.ranks[at] < KILLER:
                here.ranks[at] = -entry.estimate
            self.position.unmake()
        self.stopped |= not self.budget.spend(len(unrated))
        if not unrated or self.stopped:
            return
        outputs = self.network.evaluate([state for _, state in unrated.values()])
        for (at, (key, _)), output in zip(unrated.items(), outputs.tolist()):
            entry = self.table.read(key)
            entry.estimate, entry.flags = as_score(output), entry.flags | RATED
            self.table.write(key, entry)
            if not here.moves[at].order and here.ranks[at] < KILLER:
                here.ranks[at] = -entry.estimate

    cdef inline void remember(
        self, Entry* entry, int depth, int score, int alpha, int beta, bint sure
    ) noexcept nogil:
        entry.score, entry.depth = shift_mate(score, self.position.ply), depth
        entry.flags &= RATED
        entry.flags |= AT_LEAST * (score > alpha) | AT_MOST * (score < beta) | SURE * sure
        self.table.write(self.position.key(), entry[0])

    cdef inline void extend_line(self, Move* move) noexcept nogil:
        cdef Ply* here = &self.plies[self.position.ply]
        here.line[0], here.line_length = move[0], here[1].line_length + 1
        memcpy(here.line + 1, here[1].line, here[1].line_length * sizeof(Move))

    cdef inline int gain(self, int estimate) noexcept nogil:
        """What a ply may gain. It is less towards ±1, where the network's scale is compressed."""
        return <int>(self.margin * (1 - abs(estimate) / <double>ONE))

    cdef inline int guess(self, int score) noexcept nogil:
        self.guesses += 1
        return score

    cdef inline int final_score(self, int status) noexcept nogil:
        cdef int win = WIN - self.position.ply
        return 0 if status == DRAWN else -win if status == LOST else win


cdef inline double lateness(Ply* here, int place, int depth) noexcept nogil:
    """By how many plies to reduce a quiet move: less if it has done well elsewhere."""
    cdef double merit = max(-1.5, min(4.0 * here.ranks[place] / MOST_HISTORY, 1.5))
    return 1.2 + LOGARITHMS[depth] * LOGARITHMS[place + 1] / 2.2 - 0.5 * here.improving - merit


cdef inline int as_score(double output) noexcept nogil:
    """An output that is not finite makes the move that led there the worst."""
    return lrint(ONE * max(-1.0, min(output, 1.0))) if isfinite(output) else ONE
