"""Principal variation search (PVS): alpha-beta that expects the first move to be the best.

Scores are whole numbers, for the side to move. The network's lie within ±`ONE`, and those of a
finished game beyond ±`PROVEN`. No pruning ever gives such a score, so what the search proves is
true. `root.py` drives it, and `tuning.pxi` has its numbers.

A position is *unsettled* when the mover is in check, or in checkers must capture.
"""

cimport cython
from libc.math cimport isfinite, log, lrint
from libc.stdint cimport uint8_t, uint16_t, uint32_t
from libc.string cimport memcpy

from bestmove.games.bits cimport Bits, prefetch, scramble
from bestmove.games.position cimport (
    DRAWN, LOST, MAX_MOVES, MAX_PLY, MAX_WORDS, OPEN, REPEATED, Move, Position
)
from bestmove.network.dense cimport Accumulator
from bestmove.search.budget cimport NodeBudget
from bestmove.search.memory cimport Zeros

cpdef enum Score:
    ONE = 1 << 24
    PROVEN = 1 << 25
    WIN = 1 << 26  # a win scores this less its plies, so a quicker win and a slower loss are better

cdef enum:
    FAILED = 1 << 28  # no score: an exception is on its way up
    NO_EVAL = 1 << 27

include "tuning.pxi"
include "table.pxi"
include "ordering.pxi"
include "corrections.pxi"

cdef struct Frame:  # what the search keeps for each ply
    Move moves[MAX_MOVES]
    int ranks[MAX_MOVES]
    Move pv[MAX_PLY + 1]  # the principal variation: the play expected from here
    int pv_length
    int static_eval
    bint improving  # the static evaluation has not fallen since the mover's last turn
    bint expects_cut  # a cut node: one of its moves is expected to refute the last
    bint singular  # the table's move is far better than any other
    int excluded  # while that is being tested: the move, as the table has it

cdef double LOGARITHMS[MAX_MOVES + 1]
for _number in range(1, MAX_MOVES + 1):
    LOGARITHMS[_number] = log(_number)


@cython.final
cdef class SearchMemory:
    """What a search learns, which it may hand on to the next. `entries` is the table's size."""

    cdef TranspositionTable table
    cdef Ordering ordering
    cdef Corrections corrections

    def __init__(self, entries):
        self.table = TranspositionTable(entries)
        self.ordering, self.corrections = Ordering(), Corrections()


@cython.final
cdef class AlphaBeta:
    cdef Position position
    cdef NodeBudget budget
    cdef object network
    cdef Accumulator accumulator  # None for a network that has to be called in batches
    cdef TranspositionTable table
    cdef Ordering ordering
    cdef Corrections corrections
    cdef Zeros frames
    cdef Frame* stack
    cdef bint reductions, extensions, stopped
    cdef bint exhaustive  # no reductions or extensions, for the root's search for short mates
    cdef int margin, root_depth
    cdef int last_capture  # the ply from which the quiescence search tries no captures
    # How many scores have come from the network or from pruning. A result during which this
    # count stood still follows from the rules alone, which is how a draw is proven.
    cdef long long inexact_scores
    cdef dict root_places  # the index of each root action among the root's moves

    def __init__(self, network, state, NodeBudget budget not None, SearchMemory memory=None):
        tuning = network.game.tuning
        self.position, self.network = network.game.searchable(state), network
        self.budget = budget
        self.accumulator = Accumulator(network.dense) if network.dense else None
        if memory is None:
            entries = min(budget.limit, budget.seconds * ENTRIES_PER_SECOND, MAX_ENTRIES)
            memory = SearchMemory(entries)
        self.table, self.ordering = memory.table, memory.ordering
        self.corrections = memory.corrections
        self.table.begin_search()
        self.frames = Zeros(MAX_PLY + 1, sizeof(Frame))
        self.stack = <Frame*>self.frames.data
        self.reductions, self.extensions = tuning.reductions, tuning.extensions
        self.margin, self.last_capture = tuning.futility_margin * ONE, MAX_PLY
        self.stack[0].static_eval = NO_EVAL
        cdef Move* moves = self.stack[0].moves
        size = self.position.moves(moves, False)
        self.root_places = {self.position.action(&moves[at]): at for at in range(size)}

    def score(self, action, int depth, int alpha, int beta, bint exhaustive=False):
        """A root action's score with `depth` plies after it, and whether the rules alone give it.

        The score is exact between `alpha` and `beta`, and a bound outside them. None if the budget
        ran out.
        """
        cdef int score, at = self.root_places[action]
        cdef long long inexact_before = self.inexact_scores
        self.exhaustive, self.root_depth, self.stopped = exhaustive, depth, False
        self.make(&self.stack[0].moves[at])
        self.stack[1].expects_cut = beta - alpha == 1
        if self.position.in_python:  # to give up the lock between its calls would cost the most
            score = self.search_next(depth, alpha, beta)
        else:
            with nogil:
                score = self.search_next(depth, alpha, beta)
        self.position.unmake()
        self.update_pv(&self.stack[0].moves[at])
        return None if self.stopped else (score, self.inexact_scores == inexact_before)

    def root_reduction(self, int place, int depth):
        """The late-move reduction of the root's move at this place, with `depth` plies after it."""
        if not self.reductions:
            return 0
        return late_move_reduction(place, depth + 1, history=0, improving=True, spared=1)

    def play(self, state, int depth):
        """The best action at a fixed depth in any open state, its score, and whether it captures.

        This is for training's games by the thousand, which need no other action's value. The table
        is kept from one call to the next.
        """
        self.position, self.root_places = self.network.game.searchable(state), {}
        self.root_depth, self.last_capture = depth, depth + QUICK_CAPTURE_PLIES
        cdef Entry entry = self.table.probe(self.position.key())
        cdef bint unsettled = self.position.is_unsettled()
        cdef int score
        if self.position.in_python:
            score = self.search_moves(&entry, depth, -WIN, WIN, unsettled)
        else:
            with nogil:
                score = self.search_moves(&entry, depth, -WIN, WIN, unsettled)
        return self.position.action(self.stack[0].pv), score, self.stack[0].pv[0].order > 0

    def line(self):
        """The principal variation of the latest call of `score`, as actions."""
        cdef Move moves[MAX_MOVES]
        cdef Frame* root = self.stack
        actions = []
        for at in range(root.pv_length):
            self.position.moves(moves, False)  # a game in Python numbers its moves here
            actions.append(self.position.action(&root.pv[at]))
            self.position.make(&root.pv[at])
        for _ in actions:
            self.position.unmake()
        return tuple(actions)

    cdef int search(self, int depth, int alpha, int beta) except FAILED nogil:
        cdef int ply = self.position.ply, score
        cdef bint pv_node = beta - alpha > 1

        # Step 1. Count the node, and stop if the budget is spent.
        self.stack[ply].pv_length = 0
        if not self.budget.spend(1):
            self.stopped = True
            return 0

        # Step 2. Score a finished game. A repetition counts as a draw, since it can be repeated
        # again.
        cdef int status = self.position.status()
        if status == REPEATED:
            return self.inexact(0)
        if status != OPEN:
            return self.terminal_score(status)

        # Step 3. Mate distance pruning: nothing here can beat a mate that is nearer the root.
        if alpha >= WIN - ply - 1:
            return alpha
        if beta <= ply - WIN:
            return beta

        # Step 4. Check extension.
        cdef bint unsettled = self.position.is_unsettled()
        if unsettled and self.extensions and not self.exhaustive and ply <= 2 * self.root_depth:
            depth += 1
        depth = max(depth, 0)

        # Step 5. Transposition table cutoff, but not in a PV node, whose line is wanted whole.
        # Where a key leaves out some of what the rules remember, a proof is made again.
        cdef Entry entry = self.table.probe(self.position.key())
        cdef bint deep_enough = entry.depth >= depth and not self.exhaustive
        score = shift_mate(entry.score, -ply)
        cdef bint usable = not pv_node and not (self.position.keys_forget and is_proof(&entry))
        if usable and entry.flags & (LOWER_BOUND if score >= beta else UPPER_BOUND):
            if entry.flags & BY_RULES:
                return score
            if deep_enough:
                return self.inexact(score)

        # Step 6. At the horizon, the quiescence search takes over.
        if ply == MAX_PLY:
            return self.inexact(self.static_eval(&entry))
        if depth == 0 and not unsettled:
            return self.quiescence(&entry, alpha, beta)

        # Step 7. Static evaluation, where pruning can use it.
        cdef bint prunable = self.margin and not unsettled and abs(beta) < PROVEN
        self.set_static_eval(self.static_eval(&entry) if prunable else NO_EVAL)

        cdef int estimate = bounded_eval(&entry, self.stack[ply].static_eval)
        if prunable and not pv_node and estimate >= beta:
            # Step 8. Reverse futility pruning: the lead is more than the plies left can undo.
            score = self.reverse_futility(estimate, depth, beta)
            # Step 9. Null-move pruning: the lead holds even if the mover passes.
            if score < beta:
                score = self.null_move(estimate, depth, beta)
            if score >= beta:
                self.table.store(self.position.key(), entry)
                return self.inexact(score)

        # Step 10. Internal iterative reduction: with no table move, search a ply less.
        if self.reductions and not self.exhaustive and depth >= IIR_DEPTH and not entry.move:
            depth -= 1

        # Step 11. Singular extension: a table move that no other comes near gets a ply more. If
        # another would do as well, and that beats beta, prune (multi-cut).
        self.stack[ply].singular = False
        if self.may_be_singular(&entry, depth):
            score = entry.score - depth * self.futility_margin(entry.score) // SINGULAR_DIVISOR
            if self.search_others(entry, depth // 2, score, unsettled) < score:
                self.stack[ply].singular = True
            elif score >= beta:
                return self.inexact(score)

        return self.search_moves(&entry, depth, alpha, beta, unsettled)

    cdef int search_moves(
        self, Entry* entry, int depth, int alpha, int beta, bint unsettled
    ) except FAILED nogil:
        cdef int ply = self.position.ply, best = -WIN, original_alpha = alpha, at, score
        cdef bint quiet
        cdef Frame* here = &self.stack[ply]
        cdef long long inexact_before = self.inexact_scores

        # Step 12. Generate and order the moves. With none, the game is over.
        cdef int size = self.generate_moves(entry, False)
        if not size:
            return self.terminal_score(self.position.status_without_moves())

        for at in range(size):
            pick_next(here.moves, here.ranks, size, at)
            if here.moves[at].code + 1 == here.excluded:
                continue
            quiet = here.ranks[at] < KILLER

            # Step 13. Late-move, history and futility pruning, which skip all the moves left, and
            # SEE pruning. A PV node tries every move: a late one may be all that saves a piece.
            if at and quiet and beta - original_alpha == 1 and best > -PROVEN:
                if self.is_late_or_futile(at, depth, alpha):
                    self.inexact_scores += 1
                    break
                if self.loses_too_much(at, depth):
                    self.inexact_scores += 1
                    continue

            # Step 14. Make the move, and search it: steps 15 and 16 are in `search_child`.
            self.make(&here.moves[at])
            score = self.search_child(at, depth, alpha, beta, quiet and not unsettled)
            self.position.unmake()
            if self.stopped:
                return 0

            # Step 17. A new best move. On a beta cutoff, update the killers and histories.
            best = max(best, score)
            if score > alpha:
                alpha, entry.move = score, here.moves[at].code + 1
                self.update_pv(&here.moves[at])
            if score >= beta:
                self.ordering.update(here.moves, at, ply, depth)
                break

        # Step 18. Store the result, and learn from it how the static evaluation errs. A search for
        # mates alone learns nothing unless it finds one.
        cdef bint by_rules = self.inexact_scores == inexact_before
        if here.excluded or (self.exhaustive and not by_rules):
            return best
        self.store(entry, depth, best, original_alpha, beta, by_rules)
        cdef bint by_capture = best > original_alpha and here.pv[0].order
        if self.margin and here.static_eval != NO_EVAL and not by_capture:
            self.corrections.update(self.position.structure(), entry, here.static_eval, self.margin)
        return best

    cdef inline int search_child(
        self, int place, int depth, int alpha, int beta, bint reducible
    ) except FAILED nogil:
        """The score of the move that has just been made, which was at `place` in the order."""
        cdef Frame* parent = &self.stack[self.position.ply - 1]
        cdef int reduction = 0, spared, score
        # In a search for a mate, a last move that cannot mate is not even counted.
        if self.exhaustive and depth == 1 and alpha >= PROVEN and not self.may_be_over():
            return self.inexact(ONE)
        parent[1].expects_cut = place or not (parent.expects_cut or beta - alpha > 1)
        if place == 0:
            return self.search_next(depth - 1 + parent.singular, alpha, beta)

        # Step 15. Late-move reduction (LMR): a ply less in a PV node and for a move that checks,
        # and a ply more in a cut node.
        if reducible and self.reductions and not self.exhaustive and depth >= LMR_DEPTH:
            spared = (1 if beta - alpha > 1 else 0) + (1 if self.position.is_unsettled() else 0)
            spared -= 1 if parent.expects_cut and self.margin else 0
            reduction = late_move_reduction(
                place, depth, parent.ranks[place], parent.improving, spared
            )

        # Step 16. A null-window search. If it beats alpha, again at full depth and full window.
        score = self.search_next(depth - 1 - reduction, alpha, alpha + 1)
        if score > alpha and reduction:
            score = self.search_next(depth - 1, alpha, alpha + 1)
        if alpha < score < beta:
            parent[1].expects_cut = False
            score = self.search_next(depth - 1, alpha, beta)
        return score

    cdef inline int search_next(self, int depth, int alpha, int beta) except FAILED nogil:
        """Negamax: the score after a move, for the side that made it, which may move again."""
        if self.position.extra_turns[self.position.ply]:
            return self.search(depth, alpha, beta)
        return -self.search(depth, -beta, -alpha)

    cdef int quiescence(self, Entry* entry, int alpha, int beta) except FAILED nogil:
        """The quiescence search: the mover may stand pat on the static evaluation, or capture."""
        if alpha >= PROVEN or beta <= -PROVEN:  # only a mate could change the result
            return self.inexact(ONE if alpha >= PROVEN else -ONE)
        cdef Frame* here = &self.stack[self.position.ply]
        here.static_eval = self.static_eval(entry)
        cdef int best = self.inexact(here.static_eval), at, score
        cdef bint stand_pat = best >= beta or self.position.ply >= self.last_capture
        cdef int size = 0 if stand_pat else self.generate_moves(entry, True)
        for at in range(size):
            pick_next(here.moves, here.ranks, size, at)
            if here.moves[at].order < 0:  # static exchange evaluation says that it loses material
                continue
            self.make(&here.moves[at])
            score = self.search_next(0, max(alpha, best), beta)
            self.position.unmake()
            if self.stopped:
                return 0
            if score > best:
                best, entry.move = score, here.moves[at].code + 1
                self.update_pv(&here.moves[at])
            if score >= beta:
                break
        if not entry.depth:
            self.store(entry, 0, best, alpha, beta, False)
        return best

    # Pruning

    cdef inline int reverse_futility(self, int estimate, int depth, int beta) noexcept nogil:
        """Reverse futility pruning: returns a score of at least `beta` if the node is pruned."""
        cdef double plies = depth
        if self.stack[self.position.ply].improving:
            plies -= IMPROVING_PLIES
        if depth <= FUTILITY_DEPTH and estimate - plies * self.futility_margin(estimate) >= beta:
            return (estimate + beta) // 2
        return -WIN

    cdef int null_move(self, int estimate, int depth, int beta) except FAILED nogil:
        """Null-move pruning: a reduced search's score after a pass. At least `beta` prunes."""
        if depth < NULL_MOVE_DEPTH or not self.position.make_pass():
            return -WIN
        self.ordering.set_continuation_history(self.position.ply - 1, 0)
        cdef int reduction = NULL_MOVE_REDUCTION + depth // NULL_MOVE_DIVISOR
        reduction += min((estimate - beta) // (self.futility_margin(beta) + 1), NULL_MOVE_LEAD)
        self.stack[self.position.ply].expects_cut = False
        cdef int score = -self.search(depth - reduction, -beta, 1 - beta)
        self.position.unmake()
        return min(score, <int>ONE)  # a pass proves no win

    cdef inline bint is_late_or_futile(self, int place, int depth, int alpha) noexcept nogil:
        """Whether a quiet move is too late in the order, or too far below alpha, to be tried."""
        cdef Frame* here = &self.stack[self.position.ply]
        if here.static_eval == NO_EVAL or depth > FUTILITY_DEPTH:
            return self.margin and not depth  # in the quiescence search, one way out of check does
        if place > LATE_MOVES + depth * depth * (2 if here.improving else 1):
            return True
        if depth <= HISTORY_PRUNING_DEPTH and here.ranks[place] < -HISTORY_PRUNING * depth:
            return True
        cdef int plies = self.reduced_depth(place, depth) + 1
        return here.static_eval + plies * self.futility_margin(here.static_eval) <= alpha

    cdef inline bint loses_too_much(self, int place, int depth) noexcept nogil:
        """SEE pruning: whether a move gives up more pawns than it has plies left to win back."""
        cdef Frame* here = &self.stack[self.position.ply]
        if here.static_eval == NO_EVAL or depth > FUTILITY_DEPTH:
            return False
        return self.position.exchange_loss(&here.moves[place]) >= self.reduced_depth(place, depth)

    cdef inline int reduced_depth(self, int place, int depth) noexcept nogil:
        cdef Frame* here = &self.stack[self.position.ply]
        return depth - late_move_reduction(place, depth, here.ranks[place], here.improving, 0)

    cdef inline bint may_be_singular(self, Entry* entry, int depth) noexcept nogil:
        """Whether the table's move is known well enough to test, and the test is worth its cost."""
        if not self.extensions or self.exhaustive or self.position.ply > 2 * self.root_depth:
            return False
        cdef bint known = entry.move and entry.flags & LOWER_BOUND and entry.depth + 3 >= depth
        return known and depth >= SINGULAR_DEPTH and abs(entry.score) < ONE

    cdef int search_others(
        self, Entry entry, int depth, int beta, bint unsettled
    ) except FAILED nogil:
        """A null-window search of every move but the table's."""
        cdef Frame* here = &self.stack[self.position.ply]
        here.excluded = entry.move
        cdef int score = self.search_moves(&entry, depth, beta - 1, beta, unsettled)
        here.excluded = here.pv_length = 0
        return score

    cdef inline int may_be_over(self) except -1 nogil:
        """Whether the search could find the game over here, with no plies left."""
        return self.position.is_unsettled() or self.position.status() > REPEATED

    cdef inline int futility_margin(self, int static_eval) noexcept nogil:
        """The futility margin: the most that a ply may gain. It shrinks with the scale near ±1."""
        return <int>(self.margin * room(static_eval))

    # Evaluation

    cdef int static_eval(self, Entry* entry) except FAILED nogil:
        """The network's evaluation of the position, cached in the table entry, and corrected."""
        cdef Bits inputs[MAX_WORDS]
        cdef int view
        cdef double output
        if not entry.flags & HAS_STATIC_EVAL:
            if self.accumulator is not None and self.position.has_row:
                output = self.accumulator.rate_row(self.position.row())
            elif self.accumulator is not None:
                view = self.position.features(inputs)
                self.accumulator.rate(inputs, 1, view, &output)
            else:
                with gil:
                    output = self.network.evaluate([self.position.state()])[0]
            entry.static_eval = as_score(output)
            entry.flags |= HAS_STATIC_EVAL
        if not self.margin:
            return entry.static_eval
        return self.corrections.apply(self.position.structure(), entry.static_eval)

    cdef inline void set_static_eval(self, int static_eval) noexcept nogil:
        cdef Frame* here = &self.stack[self.position.ply]
        cdef int earlier = here[-2].static_eval if self.position.ply > 1 else NO_EVAL
        here.static_eval, here.improving = static_eval, earlier == NO_EVAL or static_eval >= earlier

    cdef evaluate_children(self, Frame* here, int size):
        """Evaluate all the moves' positions in one batch, for the table and to order quiet moves.

        This is for a network without a dense evaluator, for which each call is costly.
        """
        cdef Entry entry
        cdef int at, sign
        unrated = {}
        for at in range(size):
            self.position.make(&here.moves[at])
            entry = self.table.probe(self.position.key())
            sign = 1 if self.position.extra_turns[self.position.ply] else -1
            if not entry.flags & HAS_STATIC_EVAL:
                unrated[at] = self.position.key(), self.position.state(), sign
            elif not here.moves[at].order and here.ranks[at] < KILLER:
                here.ranks[at] = sign * entry.static_eval
            self.position.unmake()
        self.stopped |= not self.budget.spend(len(unrated))
        if not unrated or self.stopped:
            return
        outputs = self.network.evaluate([state for _, state, _ in unrated.values()])
        for (at, (key, _, sign)), output in zip(unrated.items(), outputs.tolist()):
            entry = self.table.probe(key)
            entry.static_eval, entry.flags = as_score(output), entry.flags | HAS_STATIC_EVAL
            self.table.store(key, entry)
            if not here.moves[at].order and here.ranks[at] < KILLER:
                here.ranks[at] = sign * entry.static_eval

    cdef inline int inexact(self, int score) noexcept nogil:
        """Count a score that does not follow from the rules alone, and return it."""
        self.inexact_scores += 1
        return score

    cdef inline int terminal_score(self, int status) noexcept nogil:
        cdef int win = WIN - self.position.ply
        if status == DRAWN:
            return 0
        return -win if status == LOST else win

    # Bookkeeping

    cdef int generate_moves(self, Entry* entry, bint captures_only) except -1 nogil:
        """Fill this ply's frame with the moves and their ranks. Returns how many there are."""
        cdef int ply = self.position.ply
        cdef Frame* here = &self.stack[ply]
        cdef int size = self.position.moves(here.moves, captures_only)
        self.ordering.rank(here.moves, here.ranks, size, ply, entry.move)
        if self.accumulator is None and size:
            with gil:
                self.evaluate_children(here, size)
        return size

    cdef inline int make(self, Move* move) except -1 nogil:
        self.ordering.set_continuation_history(self.position.ply, move.code)
        self.position.make(move)
        prefetch(self.table.slot(self.position.key()))
        return 0

    cdef inline void store(
        self, Entry* entry, int depth, int score, int alpha, int beta, bint by_rules
    ) noexcept nogil:
        entry.score, entry.depth = shift_mate(score, self.position.ply), depth
        entry.flags &= HAS_STATIC_EVAL
        if score > alpha:
            entry.flags |= LOWER_BOUND
        if score < beta:
            entry.flags |= UPPER_BOUND
        if by_rules:
            entry.flags |= BY_RULES
        self.table.store(self.position.key(), entry[0])

    cdef inline void update_pv(self, Move* move) noexcept nogil:
        cdef Frame* here = &self.stack[self.position.ply]
        here.pv[0], here.pv_length = move[0], here[1].pv_length + 1
        memcpy(here.pv + 1, here[1].pv, here[1].pv_length * sizeof(Move))


cdef inline int late_move_reduction(
    int place, int depth, int history, bint improving, int spared
) noexcept nogil:
    """By how many plies to reduce a move: more if it is late, and less if it has done well."""
    if place < LMR_FULL_MOVES:
        return 0
    cdef double plies = LMR_BASE + LOGARITHMS[depth] * LOGARITHMS[place + 1] / LMR_DIVISOR
    if improving:
        plies -= LMR_IMPROVING
    plies -= max(-LMR_HISTORY_LIMIT, min(LMR_HISTORY * history / MAX_HISTORY, LMR_HISTORY_LIMIT))
    return max(0, min(<int>plies - spared, depth - 2))


cdef inline int as_score(double output) noexcept nogil:
    """The network's output as a score. One that is not finite makes the move to it the worst."""
    return lrint(ONE * max(-1.0, min(output, 1.0))) if isfinite(output) else ONE
