"""The puzzle search: a beam that follows the network, and beside it a proof search that does not.

The beam sweeps down the game with a width of 1, then 3, then 9. It finds solutions quickly, but is
slow to show that there is none. So after each wide sweep the proof search has a turn of about the
same time. Once the position is known to be lost, further sweeps look for the best ending. Those
follow the rules' `merit`, since a network may never have learned lost positions.
"""

cimport cython
from libc.math cimport INFINITY, fabs, isfinite

from bestmove.games.bits cimport Bits, prefetch, scramble
from bestmove.games.puzzle cimport HOPELESS, MAX_CHILDREN, SOLVED, UNDECIDED, PuzzleRules
from bestmove.network.dense cimport Accumulator
from bestmove.search.budget cimport NodeBudget
from bestmove.search.memory cimport Zeros

include "graph.pxi"
include "proof.pxi"

cdef enum:
    WIDENING = 3  # how many times wider the beam gets from one sweep to the next
    BATCH = 256  # positions rated at once
    FEW = 2  # and in the first sweep, which takes the first move that is good enough
    BEAM_ALONE = 2000  # a budget up to this has no proof search, so that it tests the network
    PROOF_FROM = 200  # positions that the beam has before the proof search's first turn
    PROOF_TURN = 20  # the proof search's positions for each one of the beam's
    BEAM_POSITIONS = 50_000  # the most positions for the beam, unless the budget is very large
    BEAM_SHARE = 40  # with such a budget, the beam gets one position in this many

cdef double SLACK = 0.002  # a move is good enough if it loses no more than this share of the value

cdef struct Candidate:
    double rank
    int node


@cython.final
cdef class BeamSearch:
    cdef object network
    cdef Accumulator accumulator  # None for a network that runs on ONNX Runtime
    cdef PuzzleRules rules
    cdef NodeBudget budget
    cdef Graph graph
    cdef ProofSearch proof
    cdef Zeros visited_memory, candidate_memory
    cdef int* visited  # the beams of one sweep, each after the last
    cdef Candidate* candidates  # the children of one beam
    cdef int steps, share
    cdef bint finished  # the budget has run out, or no better ending is to be had

    def __init__(self, network, state, NodeBudget budget not None):
        self.network, self.rules, self.budget = network, network.game.rules(), budget
        self.accumulator = Accumulator(network.dense) if network.dense else None
        self.share = max(BEAM_POSITIONS, budget.limit // BEAM_SHARE)
        self.graph = Graph(self.rules, budget, state)
        self.graph.room = self.share
        self.proof = ProofSearch(self.rules, budget)
        self.visited_memory = Zeros(FIRST_NODES, sizeof(int))
        self.candidate_memory = Zeros(FIRST_NODES, sizeof(Candidate))
        self.visited = <int*>self.visited_memory.data

    def run(self):
        """Search, and return the kind, the value and the line of each action."""
        cdef Bits states[MAX_CHILDREN]
        cdef Bits keys[MAX_CHILDREN]
        cdef Bits root = self.graph.nodes[0].state
        cdef Node* node
        with nogil:
            self.decide()
            if self.graph.nodes[0].kind == LOST:
                self.find_best_ending()
        solution, found = self.proof.solution(), []
        for at in range(self.rules.children(root, states, keys)):
            node, action = self.graph.node_of(keys[at]), self.rules.action(root, states[at])
            if solution and solution[0] == action:
                found.append(((WON, 0), solution))
            else:
                line = action, *self.graph.line(states[at], node)
                found.append(((node.kind, node.value), line))
        return found

    cdef int decide(self) except -1 nogil:
        cdef int width = 1, finding = CUT_OFF, at
        cdef bint widening = True, proving = self.budget.limit > BEAM_ALONE
        while widening and finding == CUT_OFF:
            widening = self.sweep(0, width) and not self.finished
            width = min(WIDENING * width, self.share)
            if self.graph.nodes[0].kind != OPEN:
                return 0
            if proving and (self.graph.size > PROOF_FROM or not widening):
                self.proof.until = PROOF_TURN * self.graph.size if widening else self.budget.limit
                finding = self.proof.explore(self.graph.nodes[0].state, 0)
        for at in range(self.graph.size):
            if finding == NO_SOLUTION or self.proof.lost.find(self.graph.nodes[at].key)[0]:
                self.graph.lose(at)
        return 0

    cdef int find_best_ending(self) except -1 nogil:
        cdef Node root = self.graph.nodes[0]
        cdef int width = WIDENING, at
        self.graph.hopeless, self.finished = True, False
        self.graph.room = self.graph.size + self.share
        for at in range(root.size):  # so that each move is ranked by a real ending
            self.sweep(self.graph.edges[root.first + at], 1)
        while not self.finished and self.sweep(0, width):
            width *= WIDENING
        return 0

    cdef bint sweep(self, int start, int width) except -1 nogil:
        """Run one beam search of this width from `start`. Returns whether to try a wider one."""
        cdef int first = 0, end = 1, reached, kept, at
        cdef bint narrowed = False, affordable = True
        self.visited[0] = start
        while first < end and affordable:
            for at in range(first, end):
                affordable = affordable and self.graph.expand(self.visited[at])
            reached = self.gather(first, end)
            kept = self.choose(reached, width, end) if reached else 0
            narrowed |= kept < reached
            first, end = end, end + kept
        for at in range(end - 1, -1, -1):
            self.graph.back_up(self.visited[at])
        self.finished |= not affordable
        return narrowed or not self.graph.hopeless

    cdef int gather(self, int first, int end) except -1 nogil:
        """List the beam's children as candidates, and return their number: 0 if one has won."""
        cdef Node* nodes = self.graph.nodes
        cdef int reached = 0, at, edge, child
        cdef bint won = False
        self.candidates = <Candidate*>self.candidate_memory.fit(self.graph.size)
        self.steps += 1
        for at in range(first, end):
            for edge in range(nodes[self.visited[at]].size):
                child = self.graph.edges[nodes[self.visited[at]].first + edge]
                won |= nodes[child].kind == WON
                if nodes[child].sweep != self.steps and self.goes_on(&nodes[child]):
                    self.candidates[reached] = Candidate(rank=0, node=child)
                    reached += 1
                nodes[child].sweep = self.steps
        return 0 if won else reached

    cdef bint goes_on(self, Node* node) except -1 nogil:
        if not self.graph.hopeless:
            return node.kind == OPEN
        if not self.rules.is_over(node.state):
            return True
        self.finished |= self.rules.nearest_miss(self.graph.nodes[0].state, node.state)
        return False

    cdef int rate(self, int first, int end) except -1 nogil:
        """Have the network rate those of a batch of candidates that it has not rated yet."""
        cdef Node* unrated[BATCH]
        cdef Bits states[BATCH]
        cdef double outputs[BATCH]
        cdef int size = 0, at
        for at in range(first, end):
            unrated[size] = &self.graph.nodes[self.candidates[at].node]
            states[size] = unrated[size].state
            size += not unrated[size].rated
        if not size or (first and not self.budget.look_at_clock()):
            return 0
        if self.accumulator is not None:
            self.accumulator.rate(states, size, 0, outputs)
        else:
            with gil:
                for at, output in enumerate(self.network.evaluate([x for x in states[:size]])):
                    outputs[at] = output
        for at in range(size):
            unrated[at].value = outputs[at] if isfinite(outputs[at]) else -INFINITY
            unrated[at].rated = True
        return 0

    cdef int rate_until_kept(self, int reached, double value) except -1 nogil:
        """Rate the candidates until one keeps their parent's value. ONNX Runtime rates them all."""
        cdef int few = FEW if self.accumulator is not None else BATCH, at
        for at in range(reached):
            if at % few == 0:
                self.rate(at, min(reached, at + few))
            if self.graph.nodes[self.candidates[at].node].value >= value - SLACK * fabs(value):
                break
        return 0

    cdef int choose(self, int reached, int width, int end) except -1 nogil:
        """Put the best of the candidates after `end`, as the next beam, and return its size."""
        cdef int kept = min(reached, width), at
        cdef Node* node
        self.visited = <int*>self.visited_memory.fit(end + kept)
        if width == 1 and end > 1 and not self.graph.hopeless:
            self.rate_until_kept(reached, self.graph.nodes[self.visited[end - 1]].value)
        elif not self.graph.hopeless:
            for at in range((reached + BATCH - 1) // BATCH):
                self.rate(at * BATCH, min(reached, (at + 1) * BATCH))
        for at in range(reached):
            node = &self.graph.nodes[self.candidates[at].node]
            self.candidates[at].rank = node.merit if self.graph.hopeless else node.value
        select_best(self.candidates, reached, kept)
        for at in range(kept):
            self.visited[end + at] = self.candidates[at].node
        return kept


cdef void select_best(Candidate* candidates, int size, int wanted) noexcept nogil:
    """Quickselect: put the `wanted` best first, in no order. On a tie the earlier node wins."""
    cdef int low = 0, high = size - 1, split, at
    cdef Candidate pivot
    while low < wanted <= high:
        pivot, split = candidates[(low + high) // 2], low
        candidates[(low + high) // 2] = candidates[high]
        for at in range(low, high):
            if candidates[at].rank > pivot.rank or (
                candidates[at].rank == pivot.rank and candidates[at].node < pivot.node
            ):
                candidates[at], candidates[split] = candidates[split], candidates[at]
                split += 1
        candidates[high], candidates[split] = candidates[split], pivot
        if split < wanted:
            low = split + 1
        else:
            high = split - 1
