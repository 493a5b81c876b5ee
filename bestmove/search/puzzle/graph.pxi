# The positions that the beam has met, merged by symmetry. Each costs the budget once.

cdef enum:
    LOST, OPEN, WON  # as in root.py

cdef enum:
    FIRST_NODES = 256  # the tables start with room for so many, and grow as they fill

cdef struct Node:
    Bits state, key
    int kind
    double value  # if OPEN, the network's estimate; if LOST, the best merit that it can reach
    double merit  # the score for being stuck here
    int first, size  # its children in `edges`; a size of -1 until it is expanded
    int sweep  # the latest step of a sweep that reached it
    bint rated


@cython.final
cdef class Graph:
    cdef PuzzleRules rules
    cdef NodeBudget budget
    cdef Zeros node_memory, edge_memory, slot_memory
    cdef Node* nodes
    cdef int* edges
    cdef int* slots  # a hash table of nodes, by number; node 0 is the root, which is no child
    cdef int size, edge_count, mask
    cdef int room  # the most nodes that it may have
    cdef bint hopeless  # the root is known to be lost, and so is all that follows

    def __init__(self, PuzzleRules rules, NodeBudget budget, Bits root):
        self.rules, self.budget = rules, budget
        self.node_memory = Zeros(FIRST_NODES, sizeof(Node))
        self.edge_memory = Zeros(FIRST_NODES, sizeof(int))
        self.slot_memory = Zeros(4 * FIRST_NODES, sizeof(int))
        self.nodes, self.edges = <Node*>self.node_memory.data, <int*>self.edge_memory.data
        self.slots, self.mask = <int*>self.slot_memory.data, 4 * FIRST_NODES - 1
        self.nodes[0].state, self.nodes[0].kind, self.nodes[0].size, self.size = root, OPEN, -1, 1

    cdef int fit(self, int children) except -1 nogil:
        """Make room for one more node's children. The nodes may move."""
        cdef int number
        self.nodes = <Node*>self.node_memory.fit(self.size + children)
        self.edges = <int*>self.edge_memory.fit(self.edge_count + children)
        if 2 * (self.size + children) > self.mask:
            self.slots = <int*>self.slot_memory.renew(4 * (self.mask + 1))
            self.mask = self.slot_memory.length - 1
            for number in range(1, self.size):
                self.find(self.nodes[number].key)[0] = number
        return 0

    cdef inline int* find(self, Bits key) noexcept nogil:
        cdef int at = scramble(key) & self.mask
        while self.slots[at] and self.nodes[self.slots[at]].key != key:
            at = at + 1 & self.mask
        return &self.slots[at]

    cdef bint expand(self, int number) except -1 nogil:
        """Give a node a child for each action, if there is room and budget for the new ones."""
        cdef Bits states[MAX_CHILDREN]
        cdef Bits keys[MAX_CHILDREN]
        if self.nodes[number].size >= 0:
            return True
        cdef int size = self.rules.children(self.nodes[number].state, states, keys), new = 0, at
        cdef int* slot
        for at in range(size):
            new += not self.find(keys[at])[0]
        if number == 0:  # without these there would be no answer
            self.budget.nodes += new
        elif self.size + new > self.room or not self.budget.spend(new):
            return False
        self.fit(size)
        self.nodes[number].first, self.nodes[number].size = self.edge_count, size
        for at in range(size):
            slot = self.find(keys[at])
            if not slot[0]:
                slot[0] = self.add(states[at], keys[at])
            self.edges[self.edge_count] = slot[0]
            self.edge_count += 1
        return True

    cdef int add(self, Bits state, Bits key) noexcept nogil:
        cdef Node* node = &self.nodes[self.size]
        cdef int verdict = HOPELESS if self.hopeless else self.rules.verdict(state)
        node.state, node.key, node.size = state, key, -1
        node.kind = WON if verdict == SOLVED else OPEN if verdict == UNDECIDED else LOST
        node.merit = self.rules.merit(state)
        node.value = node.merit if node.kind == LOST else -INFINITY
        self.size += 1
        return self.size - 1

    cdef void lose(self, int number) noexcept nogil:
        if self.nodes[number].kind != LOST:
            self.nodes[number].kind, self.nodes[number].value = LOST, self.nodes[number].merit

    cdef void back_up(self, int number) noexcept nogil:
        """Give an expanded node the kind and the value of its best child."""
        cdef Node* node = &self.nodes[number]
        cdef Node* child
        cdef int at
        for at in range(node.size):
            child = &self.nodes[self.edges[node.first + at]]
            if at == 0 or is_better(child, node):
                node.kind, node.value = child.kind, child.value

    cdef list line(self, Bits state, Node* node):
        """The best known line from a state; the lowest action on a tie."""
        cdef Bits states[MAX_CHILDREN]
        cdef Bits keys[MAX_CHILDREN]
        cdef int at, best
        actions = []
        # A node may hold a mirror image of the state, so the real one is played on.
        while node.size > 0:
            best = 0
            for at in range(self.rules.children(state, states, keys)):
                if is_better(self.node_of(keys[at]), self.node_of(keys[best])):
                    best = at
            actions.append(self.rules.action(state, states[best]))
            state, node = states[best], self.node_of(keys[best])
        return actions

    cdef inline Node* node_of(self, Bits key) noexcept:
        return &self.nodes[self.find(key)[0]]


cdef inline bint is_better(Node* one, Node* other) noexcept nogil:
    return one.kind > other.kind or (one.kind == other.kind and one.value > other.value)
