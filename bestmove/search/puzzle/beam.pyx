"""The puzzle search: a beam that follows the network, and beside it a proof search that does not.

The beam sweeps down the game with a width of 1, then 3, then 9. It finds solutions quickly, but is
slow to show that there is none. So after each wide sweep the proof search has a turn of about the
same time. Once the position is known to be lost, further sweeps look for the best ending. Those
follow the rules' `merit`, since a network may never have learned lost positions.
"""

cimport cython
from libc.math cimport INFINITY, isfinite

from bestmove.games.bits cimport Bits, prefetch, scramble
from bestmove.games.puzzle cimport HOPELESS, MAX_CHILDREN, SOLVED, UNDECIDED, PuzzleRules
from bestmove.search.budget cimport NodeBudget
from bestmove.search.memory cimport Zeros

include "graph.pxi"
include "proof.pxi"

cdef enum:
    WIDENING = 3  # how many times wider the beam gets from one sweep to the next
    BATCH = 256  # positions sent to the network at once
    BEAM_ALONE = 2000  # a budget up to this has no proof search, so that it tests the network
    PROOF_FROM = 200  # positions that the beam has before the proof search's first turn
    PROOF_TURN = 20  # the proof search's positions for each one of the beam's
    BEAM_POSITIONS = 50_000  # the most positions for the beam, unless the budget is very large
    BEAM_SHARE = 40  # with such a budget, the beam gets one position in this many

cdef struct Candidate:
    double rank
    int node


@cython.final
cdef class BeamSearch:
    cdef object network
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
        self.share = max(BEAM_POSITIONS, budget.limit // BEAM_SHARE)
        capacity = min(budget.limit, 2 * self.share)  # half of it is for the best ending
        self.graph = Graph(self.rules, budget, self.rules.number(state), capacity)
        self.graph.room = min(self.graph.capacity, self.share)
        self.proof = ProofSearch(self.rules, budget)
        self.visited_memory = Zeros(self.graph.capacity, sizeof(int))
        self.candidate_memory = Zeros(self.graph.capacity, sizeof(Candidate))
        self.visited = <int*>self.visited_memory.data
        self.candidates = <Candidate*>self.candidate_memory.data

    def run(self):
        """Search, and return each action's kind, value and following line, as action indices."""
        cdef Bits states[MAX_CHILDREN]
        cdef Bits keys[MAX_CHILDREN]
        cdef Node* node
        with nogil:
            self.decide()
            if self.graph.nodes[0].kind == LOST:
                self.find_best_ending()
        solution = [self.proof.path[at] for at in range(self.proof.length)]
        found = []
        for at in range(self.rules.children(self.graph.nodes[0].state, states, keys)):
            node = self.graph.node_of(keys[at])
            if solution and solution[0] == at:
                found.append((WON, 0, solution[1:]))
            else:
                found.append((node.kind, node.value, self.graph.line(states[at], node)))
        return found

    cdef int decide(self) except -1 nogil:
        cdef Node* root = self.graph.nodes
        cdef int width = 1, finding = CUT_OFF, at
        cdef bint widening = True, proving = self.budget.limit > BEAM_ALONE
        while widening and finding == CUT_OFF:
            widening = self.sweep(0, width) and not self.finished
            width = min(WIDENING * width, self.graph.capacity)
            if root.kind != OPEN:
                return 0
            if proving and (self.graph.size > PROOF_FROM or not widening):
                self.proof.until = PROOF_TURN * self.graph.size if widening else self.budget.limit
                finding = self.proof.explore(root.state, 0)
        for at in range(self.graph.size):
            if finding == NO_SOLUTION or self.proof.lost.find(self.graph.nodes[at].key)[0]:
                self.graph.lose(at)
        return 0

    cdef int find_best_ending(self) except -1 nogil:
        cdef Node* root = self.graph.nodes
        cdef int width = WIDENING, at
        self.graph.hopeless, self.finished = True, False
        self.graph.room = min(self.graph.capacity, self.graph.size + self.share)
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

    cdef int rate(self, int first, int end) except -1 with gil:
        cdef Node* nodes = self.graph.nodes
        cdef double output
        cdef int number
        numbers = [self.candidates[at].node for at in range(first, end)]
        numbers = [number for number in numbers if not nodes[number].rated]
        if not numbers or (first and not self.budget.look_at_clock()):
            return 0
        states = [self.rules.state(nodes[number].state) for number in numbers]
        for number, output in zip(numbers, self.network.evaluate(states).tolist()):
            nodes[number].value = output if isfinite(output) else -INFINITY
            nodes[number].rated = True
        return 0

    cdef int choose(self, int reached, int width, int end) except -1 nogil:
        """Put the best of the candidates after `end`, as the next beam, and return its size."""
        cdef int kept = min(reached, width, self.graph.capacity - end), at
        cdef Node* node
        for at in range(0 if self.graph.hopeless else (reached + BATCH - 1) // BATCH):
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
