"""A puzzle as the search sees it: each state is a number of 64 bits, other than 0.

A compiled game subclasses `PuzzleRules`. A game in plain Python is searched through
`PythonPuzzle`. The methods mean what those of `Puzzle` do.
"""

from bestmove.games.bits cimport Bits


cdef class PuzzleRules:
    cdef int children(self, Bits state, Bits* children, Bits* keys) except -1 nogil:
        """Fill in the state after each action, and its canonical form. Returns their number."""
        return 0

    cdef int verdict(self, Bits state) except -1 nogil:
        return UNDECIDED

    cdef bint is_over(self, Bits state) except -1 nogil:
        return False

    cdef double merit(self, Bits state) except? 0 nogil:
        return -1

    cdef bint nearest_miss(self, Bits state, Bits ending) except -1 nogil:
        return False

    cdef Bits number(self, state) except? 0:
        return state

    cdef object state(self, Bits number):
        return number


cdef class PythonPuzzle(PuzzleRules):
    """The rules of a puzzle in plain Python. It numbers the states; each call takes the GIL."""

    cdef object game
    cdef list states
    cdef dict numbers

    def __init__(self, game):
        self.game, self.states, self.numbers = game, [None], {}

    cdef int children(self, Bits state, Bits* children, Bits* keys) except -1 nogil:
        with gil:
            actions = self.game.actions(self.states[state])
            if len(actions) > MAX_CHILDREN:
                raise ValueError(f"A position may have up to {MAX_CHILDREN} actions.")
            for at, action in enumerate(actions):
                children[at] = self.number(self.game.apply(self.states[state], action))
                keys[at] = self.number(self.game.canonical(self.states[children[at]]))
            return len(actions)

    cdef int verdict(self, Bits state) except -1 nogil:
        with gil:
            if self.game.outcome(self.states[state]):
                return SOLVED if self.states[state] in self.game.solutions else STUCK
            return HOPELESS if self.game.hopeless(self.states[state]) else UNDECIDED

    cdef bint is_over(self, Bits state) except -1 nogil:
        with gil:
            return bool(self.game.outcome(self.states[state]))

    cdef double merit(self, Bits state) except? 0 nogil:
        with gil:
            return self.game.merit(self.states[state])

    cdef bint nearest_miss(self, Bits state, Bits ending) except -1 nogil:
        with gil:
            return self.game.nearest_miss(self.states[state], self.states[ending])

    cdef Bits number(self, state) except? 0:
        if state not in self.numbers:
            self.numbers[state] = len(self.states)
            self.states.append(state)
        return self.numbers[state]

    cdef object state(self, Bits number):
        return self.states[number]
