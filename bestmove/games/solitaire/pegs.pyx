"""The rules of solitaire on a board of up to 64 holes. A state has a bit for each peg.

Whatever is a sum or a union over the holes is looked up for eight of them at a time.
"""

cimport cython
from libc.math cimport INFINITY, fabs, lrint
from libc.stdlib cimport calloc, free
from libc.string cimport memset

from bestmove.games.bits cimport Bits, bit, count, take_lowest
from bestmove.games.puzzle cimport HOPELESS, MAX_CHILDREN, SOLVED, STUCK, UNDECIDED, PuzzleRules

import numpy as np

cdef enum:
    JUMP_WORDS = 6  # with a bit for each of MAX_CHILDREN jumps
    MAX_SYMMETRIES = 12
    MAX_PAGODAS = 256
    LEARNED_PAGODAS = 64


@cython.final
cdef class Jumps:
    """The moves of one board. `jumps` are triples: the source, the hole between, the target."""

    cdef int holes, size, octets, words, symmetries
    cdef int triples[MAX_CHILDREN][3]
    cdef Bits changes[MAX_CHILDREN]
    cdef Bits mirrored_changes[MAX_CHILDREN][MAX_SYMMETRIES]
    cdef Bits every[JUMP_WORDS]
    cdef Bits* barred  # the jumps that an octet's pegs rule out, by octet, pegs and word
    cdef Bits* images  # the mirror images of an octet's pegs, by octet, pegs and symmetry
    cdef bytearray tables

    def __init__(self, int holes, jumps, symmetries):
        if holes > 64 or len(jumps) > MAX_CHILDREN or len(symmetries) > MAX_SYMMETRIES:
            raise ValueError("A board has up to 64 holes.")
        self.octets, self.words = (holes + 7) // 8, (len(jumps) + 63) // 64
        self.holes, self.size, self.symmetries = holes, len(jumps), len(symmetries)
        self.tables = bytearray(256 * self.octets * (self.words + self.symmetries) * sizeof(Bits))
        self.barred = <Bits*><char*>self.tables
        self.images = self.barred + 256 * self.octets * self.words
        for at, (source, over, target) in enumerate(jumps):
            self.triples[at] = source, over, target
            self.changes[at] = bit(source) | bit(over) | bit(target)
            self.every[at // 64] |= bit(at % 64)
            for hole, peg in ((source, False), (over, False), (target, True)):
                mark(self.barred + <int>(at // 64), self.words, hole, peg, bit(at % 64))
        for at, permutation in enumerate(symmetries):
            for hole, image in enumerate(permutation):
                mark(self.images + <int>at, self.symmetries, hole, True, bit(image))
        for at in range(len(jumps)):
            self.mirror(self.changes[at], self.mirrored_changes[at])

    cdef inline Bits legal(self, Bits pegs, int word) noexcept nogil:
        cdef Bits barred = 0
        cdef int octet
        for octet in range(self.octets):
            barred |= self.barred[row(pegs, octet) * self.words + word]
        return self.every[word] & ~barred

    cpdef bint stuck(self, Bits pegs) noexcept nogil:
        cdef int word
        for word in range(self.words):
            if self.legal(pegs, word):
                return False
        return True

    cdef inline void mirror(self, Bits pegs, Bits* images) noexcept nogil:
        cdef int octet, symmetry
        memset(images, 0, MAX_SYMMETRIES * sizeof(Bits))
        for octet in range(self.octets):
            for symmetry in range(self.symmetries):
                images[symmetry] |= self.images[row(pegs, octet) * self.symmetries + symmetry]

    def canonical(self, Bits pegs):
        """The lowest of its mirror images."""
        cdef Bits images[MAX_SYMMETRIES]
        self.mirror(pegs, images)
        return min([images[symmetry] for symmetry in range(self.symmetries)])

    def actions(self, Bits pegs):
        cdef Bits legal
        found = []
        for word in range(self.words):
            legal = self.legal(pegs, word)
            while legal:
                found.append(64 * word + take_lowest(&legal))
        return found

    def apply(self, Bits pegs, unsigned int action):
        if action >= MAX_CHILDREN:
            raise ValueError(f"There is no jump {action}.")
        return pegs ^ self.changes[action]

    # The same for whole arrays of boards, which training works on

    def children(self, const Bits[::1] boards):
        """Every board one jump later, beside the index of the board that it came from."""
        cdef Py_ssize_t at, found = 0
        cdef int word
        cdef Bits legal
        for at in range(len(boards)):
            for word in range(self.words):
                found += count(self.legal(boards[at], word))
        cdef Py_ssize_t[::1] origins = np.empty(found, np.intp)
        cdef Bits[::1] children = np.empty(found, np.uint64)
        found = 0
        for at in range(len(boards)):
            for word in range(self.words):
                legal = self.legal(boards[at], word)
                while legal:
                    origins[found] = at
                    children[found] = boards[at] ^ self.changes[64 * word + take_lowest(&legal)]
                    found += 1
        return origins.base, children.base

    def each_stuck(self, const Bits[::1] boards):
        cdef Py_ssize_t at
        cdef unsigned char[::1] flags = np.empty(len(boards), np.uint8)
        for at in range(len(boards)):
            flags[at] = self.stuck(boards[at])
        return flags.base.view(bool)

    def each_image(self, const Bits[::1] boards):
        """The boards' mirror images: a row for each symmetry, and a column for each board."""
        cdef Py_ssize_t at, symmetry
        cdef Bits images[MAX_SYMMETRIES]
        cdef Bits[:, ::1] found = np.empty((self.symmetries, len(boards)), np.uint64)
        for at in range(len(boards)):
            self.mirror(boards[at], images)
            for symmetry in range(self.symmetries):
                found[symmetry, at] = images[symmetry]
        return found.base


cdef inline int row(Bits pegs, int octet) noexcept nogil:
    return 256 * octet + (pegs >> 8 * octet & 255)


cdef void mark(Bits* table, int width, int hole, bint peg, Bits flag) noexcept:
    """Set a flag in each row of a table in which this hole has a peg, or has none."""
    cdef int pegs
    for pegs in range(256):
        if (pegs >> hole % 8 & 1) == peg:
            table[(256 * (hole // 8) + pegs) * width] |= flag


include "pagodas.pxi"


@cython.final
cdef class Invariants:
    """The position classes and pagodas of `proofs.py`, as lookup tables that serve any goal.

    `classes` has a number for each hole, and so does each of `pagodas`.
    """

    cdef int octets
    cdef unsigned char classes[8 * 256]  # by octet and its pegs
    cdef Bits holes_of_class[256]
    cdef Pagodas pagodas

    def __init__(self, classes, pagodas):
        cdef int hole, pegs
        cdef unsigned char kind
        classes, pagodas = classes[:64], pagodas[:MAX_PAGODAS]
        self.octets = (len(classes) + 7) // 8
        self.pagodas = Pagodas(len(classes), len(pagodas), pagodas)
        for hole, kind in enumerate(classes):
            self.holes_of_class[kind] |= bit(hole)
            for pegs in range(256):
                self.classes[256 * (hole // 8) + pegs] ^= (pegs >> hole % 8 & 1) * kind

    cdef inline Bits same_class(self, Bits pegs) noexcept nogil:
        """The holes in which a single peg is of the same position class as these pegs."""
        cdef int octet, kind = 0
        for octet in range(self.octets):
            kind ^= self.classes[row(pegs, octet)]
        return self.holes_of_class[kind]


@cython.final
cdef class PegRules(PuzzleRules):
    """Solitaire's rules for one goal. `distances` has each hole's distance from the goal."""

    cdef Jumps jumps
    cdef Invariants invariants
    cdef Pagodas learned  # those that `refute` has found
    cdef Bits goals, wrong_holes
    cdef int distances[64]

    def __init__(
        self, Jumps jumps not None, Invariants invariants not None, goals, wrong_holes, distances
    ):
        self.jumps, self.invariants = jumps, invariants
        self.learned = Pagodas(jumps.holes, LEARNED_PAGODAS)
        self.goals, self.wrong_holes = goals, wrong_holes
        for hole in range(jumps.holes):
            self.distances[hole] = distances[hole]

    cdef int children(self, Bits state, Bits* children, Bits* keys) noexcept nogil:
        cdef int word, jump, symmetry, found = 0
        cdef Bits legal, key
        cdef Bits images[MAX_SYMMETRIES]
        self.jumps.mirror(state, images)
        for word in range(self.jumps.words):
            legal = self.jumps.legal(state, word)
            while legal:
                jump = 64 * word + take_lowest(&legal)
                children[found] = key = state ^ self.jumps.changes[jump]
                for symmetry in range(self.jumps.symmetries):
                    key = min(key, images[symmetry] ^ self.jumps.mirrored_changes[jump][symmetry])
                keys[found] = key
                found += 1
        return found

    cdef int action(self, Bits state, Bits child) noexcept:
        cdef int word, jump
        cdef Bits legal
        for word in range(self.jumps.words):
            legal = self.jumps.legal(state, word)
            while legal:
                jump = 64 * word + take_lowest(&legal)
                if self.jumps.changes[jump] == state ^ child:
                    return jump
        return -1

    cdef int verdict(self, Bits state) noexcept nogil:
        if self.jumps.stuck(state):
            return SOLVED if count(state) == 1 and state & self.goals else STUCK
        return UNDECIDED if self.may_end_in(state, self.goals) else HOPELESS

    cdef bint refute(self, Bits state) except -1 nogil:
        return self.rule_out(state, self.goals)

    cdef bint is_over(self, Bits state) noexcept nogil:
        return self.jumps.stuck(state)

    cdef double merit(self, Bits state) noexcept nogil:
        """Score an ending: fewer pegs first, then pegs nearer the goal (for `any`, the middle)."""
        cdef int penalty = 0
        while state:
            penalty += 1000 + self.distances[take_lowest(&state)]
        return -penalty / 1000.0

    cdef bint nearest_miss(self, Bits state, Bits ending) except -1 nogil:
        cdef int pegs = count(ending)
        return pegs == 1 or (pegs == 2 and not self.may_end_in(state, self.wrong_holes))

    cdef bint may_end_in(self, Bits pegs, Bits holes) noexcept nogil:
        """False only if these pegs cannot come down to one peg in any of `holes`."""
        cdef int hole
        holes &= self.invariants.same_class(pegs)
        while holes:
            hole = take_lowest(&holes)
            if self.learned.allow(pegs, hole) and self.invariants.pagodas.allow(pegs, hole):
                return True
        return False

    cdef bint rule_out(self, Bits pegs, Bits holes) except -1 nogil:
        """Whether there is a pagoda against each hole that the pegs may end in. Those are kept."""
        cdef int weights[64]
        cdef int hole
        while holes:
            hole = take_lowest(&holes)
            if self.may_end_in(pegs, bit(hole)):
                if not find_pagoda(self.jumps, pegs, hole, weights):
                    return False
                self.learned.add(weights)
        return True

    def hopeless(self, Bits state):
        return self.refute(state)

    def merit_of(self, Bits state):
        return self.merit(state)
