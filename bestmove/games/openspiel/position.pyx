"""An OpenSpiel game as the search sees it. It calls OpenSpiel with no Python in between."""

from libc.string cimport memcpy, memset

from bestmove.games.bits cimport Bits, hash_words
from bestmove.games.position cimport (
    DRAWN, LOST, MAX_MOVES, MAX_PAST, MAX_PLY, MAX_WORDS, OPEN, WON, Move, Position
)

from bestmove.games.interface.rules import LONGEST_GAME


cdef class SpielPosition(Position):
    """Its inputs are those of `observations.py`, and serve as its key too.

    `observation` is the buffer of the thread that will search it.
    """

    cdef object game, root_state, observe
    cdef list states  # OpenSpiel's own, by ply
    cdef int movers[MAX_PLY + 2]  # as OpenSpiel numbers them
    cdef bint over[MAX_PLY + 2]
    cdef int actions_made[MAX_PLY + 2]
    cdef const float[::1] tensor, thresholds
    cdef const int[:, ::1] orders
    cdef const int[::1] places
    cdef int words, plies_left
    cdef Bits inputs[MAX_WORDS]
    cdef object inputs_of  # the state that `inputs` are for

    def __init__(self, game, state, observation, layout):
        self.game, self.root_state = game, state
        self.observe, self.tensor = observation.set_from, observation.tensor
        self.orders, self.places, self.thresholds = layout
        self.words = (len(self.tensor) + len(self.places)) // 64 + 1
        if self.words > MAX_WORDS:
            raise ValueError(f"An observation may give up to {64 * MAX_WORDS:,} inputs.")
        self.states, self.movers[0] = [state.spiel] * (MAX_PLY + 2), state.mover
        self.plies_left = LONGEST_GAME - len(state.history)
        self.in_python = self.keys_forget = True
        self.clock_limit = MAX_PAST
        self.load_history(self.hashed(0), 0, ())

    cdef int moves(self, Move* moves, bint captures_only) except -1 nogil:
        cdef int at
        cdef Bits action
        if captures_only:
            return 0
        with gil:
            actions = self.states[self.ply].legal_actions()
            if len(actions) > MAX_MOVES:
                raise ValueError(f"A position may have up to {MAX_MOVES} actions.")
            for at, action in enumerate(actions):
                moves[at] = Move(code=action % 0xFFFF, order=0, detail=action)
            return len(actions)

    cdef int make(self, Move* move) except -1 nogil:
        cdef int ply = self.ply + 1, mover
        with gil:
            self.states[ply] = after = self.states[self.ply].child(move.detail)
            mover = after.current_player()
            self.over[ply] = mover < 0 or ply >= self.plies_left
            self.movers[ply] = 1 - self.movers[self.ply] if mover < 0 else mover
            self.extra_turns[ply] = self.movers[ply] == self.movers[self.ply]
            self.actions_made[ply] = move.detail
            self.push(0 if self.over[ply] else self.hashed(ply), False)
        return 0

    cdef int status(self) except -1 nogil:
        cdef double lead
        if not self.over[self.ply]:
            return OPEN
        with gil:
            returns = self.states[self.ply].returns()
            lead = returns[self.movers[self.ply]] - returns[1 - self.movers[self.ply]]
        return WON if lead > 0 else LOST if lead < 0 else DRAWN

    cdef int features(self, Bits* words) except -1 nogil:
        with gil:
            self.encode(self.ply)
        memcpy(words, self.inputs, self.words * sizeof(Bits))
        return self.movers[self.ply]

    cdef object action(self, Move* move):
        return move.detail

    cpdef object state(self):
        made = tuple([self.actions_made[ply] for ply in range(1, self.ply + 1)])
        history = self.root_state.history + made
        return self.game.wrap(self.states[self.ply], history, self.movers[self.ply])

    cdef int encode(self, int ply) except -1:
        cdef int size = len(self.tensor), steps = len(self.places), first, at
        cdef const float* tensor = &self.tensor[0]
        cdef const int* order = &self.orders[self.movers[ply], 0]
        cdef Bits word
        if self.inputs_of is self.states[ply]:
            return 0
        self.observe(self.states[ply], self.movers[ply])
        memset(self.inputs, 0, self.words * sizeof(Bits))
        for first in range(0, size, 64):
            word = 0
            for at in range(min(64, size - first)):
                word |= <Bits>(tensor[order[first + at]] > 0) << at
            self.inputs[first >> 6] = word
        for at in range(steps):
            self.set_input(size + at, tensor[self.places[at]] >= self.thresholds[at])
        self.set_input(size + steps, self.movers[ply])
        self.inputs_of = self.states[ply]
        return 0

    cdef inline void set_input(self, int place, bint value) noexcept:
        self.inputs[place >> 6] |= <Bits>value << (place & 63)

    cdef Bits hashed(self, int ply) except? 0:
        self.encode(ply)
        return hash_words(self.inputs, self.words)
