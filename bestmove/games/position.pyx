"""A two-player game as the search sees it: a position on which moves are made and taken back.

A compiled game subclasses `Position`. A game in plain Python is searched through `PythonPosition`.
"""

from bestmove.games.bits cimport Bits, scramble

cdef enum:
    CLOCK_HORIZON = 40  # within this many plies of its limit, the clock is part of the key


cdef class Position:
    """The base class, which tracks the keys and clocks for repetition and no-progress draws."""

    cdef int moves(self, Move* moves, bint captures_only) except -1 nogil:
        """Fill in the legal moves, and return how many there are."""
        return 0

    cdef int make(self, Move* move) except -1 nogil:
        return 0

    cdef bint make_pass(self) noexcept nogil:
        """Make a null move, and return True, unless null-move pruning is unsafe here."""
        return False

    cdef void unmake(self) noexcept nogil:
        self.ply -= 1

    cdef int is_unsettled(self) except -1 nogil:
        """Whether the mover must capture or answer a check, so that it is too early to rate."""
        return False

    cdef int status(self) except -1 nogil:
        """The position's `Status`, except for a game that is over for lack of legal moves."""
        cdef int now = self.root + self.ply, seen = 1, earlier = now - 4
        cdef int oldest = max(0, now - self.clocks[self.ply])
        cdef Move moves[MAX_MOVES]
        if self.clocks[self.ply] >= self.clock_limit:
            return DRAWN if self.moves(moves, False) else self.status_without_moves()
        while earlier >= oldest:
            seen += self.keys[earlier] == self.keys[now]
            earlier -= 2
        return OPEN if seen == 1 else REPEATED if seen < self.repetitions else DRAWN

    cdef int status_without_moves(self) noexcept nogil:
        return LOST

    cdef int features(self, Bits* words) noexcept nogil:
        """Set a bit for each input of the network that is 1, and return one of the `VIEWS`.

        Positions with the same view have much the same inputs.
        """
        return 0

    cdef Bits key(self) noexcept nogil:
        """The hash for the transposition table. Equal keys mean equal futures, bar repetitions."""
        cdef Bits key = self.keys[self.root + self.ply]
        if self.clocks[self.ply] + CLOCK_HORIZON > self.clock_limit:
            return key ^ scramble(self.clocks[self.ply])
        return key

    cdef object action(self, Move* move):
        raise NotImplementedError

    cpdef object state(self):
        raise NotImplementedError

    cdef void push(self, Bits key, bint reversible) noexcept nogil:
        """Advance a ply, and record the new key and clock. Every `make` ends with this."""
        self.clocks[self.ply + 1] = self.clocks[self.ply] + 1 if reversible else 0
        self.ply += 1
        self.keys[self.root + self.ply] = key

    cdef void load_history(self, Bits key, int clock, tuple past) except *:
        past = past[-<int>MAX_PAST:]
        for index, earlier in enumerate(past):
            self.keys[index] = earlier
        self.root, self.clocks[0] = len(past), clock
        self.keys[self.root] = key

    cdef tuple past(self):
        cdef int now = self.root + self.ply
        return tuple([self.keys[at] for at in range(max(0, now - self.clocks[self.ply]), now)])

    # The methods for Python, which `CompiledGame` calls

    def actions(self):
        cdef Move moves[MAX_MOVES]
        return sorted([self.action(&moves[at]) for at in range(self.moves(moves, False))])

    def after(self, action):
        """The state after a legal action."""
        cdef Move moves[MAX_MOVES]
        for at in range(self.moves(moves, False)):
            if self.action(&moves[at]) == action:
                self.make(&moves[at])
                state = self.state()
                self.unmake()
                return state
        raise ValueError(f"{action!r} is not a legal action.")

    def standing(self):
        cdef Move moves[MAX_MOVES]
        return self.status() if self.moves(moves, False) else self.status_without_moves()

    def ending(self):
        """Why the game is over. Call it only on a finished game."""
        if not self.actions():
            return "no_moves"
        return "no_progress" if self.clocks[self.ply] >= self.clock_limit else "repetition"

    def unsettled(self):
        return bool(self.is_unsettled())

    def packed_features(self, int size):
        """The network's input, with eight features to a byte."""
        cdef Bits words[MAX_WORDS]
        self.features(words)
        return (<char*>words)[:min(size, <int>sizeof(words))]


cdef class PythonPosition(Position):
    """A `Position` for a game in plain Python. Each call takes the GIL and asks the game."""

    cdef object game
    cdef list states, offered  # by ply: the state, and the actions that `moves` last listed

    def __init__(self, game, state):
        self.game, self.states, self.offered = game, [state] * (MAX_PLY + 2), [()] * (MAX_PLY + 2)
        self.clock_limit = MAX_PAST
        self.load_history(self.hashed(state), 0, ())

    cdef int moves(self, Move* moves, bint captures_only) except -1 nogil:
        with gil:
            state = self.state()
            actions = self.game.captures(state) if captures_only else self.game.actions(state)
            if len(actions) > MAX_MOVES:
                raise ValueError(f"A position may have up to {MAX_MOVES} actions.")
            self.offered[self.ply] = actions
            for at, action in enumerate(actions):
                code = action % 2**16 if isinstance(action, int) else at
                moves[at] = Move(code=code, order=captures_only, detail=at)
            return len(actions)

    cdef int make(self, Move* move) except -1 nogil:
        with gil:
            self.states[self.ply + 1] = after = self.game.apply(self.state(), self.action(move))
            self.push(self.hashed(after), False)
        return 0

    cdef int is_unsettled(self) except -1 nogil:
        with gil:
            return bool(self.game.unsettled(self.state()))

    cdef int status(self) except -1 nogil:
        with gil:
            state = self.state()
            if self.game.outcome(state):
                return {1: LOST, 0: DRAWN, -1: WON}[self.game.reward(state)]
            return REPEATED if self.game.repeated(state) else OPEN

    cdef object action(self, Move* move):
        return self.offered[self.ply][move.detail]

    cpdef object state(self):
        return self.states[self.ply]

    cdef Bits hashed(self, state) except? 0:
        """Hash the state's key. Python's own hash would differ from one process to the next."""
        cdef Bits key = 0
        cdef unsigned char byte
        for byte in <bytes>self.game.key(state).encode():
            key = scramble(key + byte + 1)
        return key
