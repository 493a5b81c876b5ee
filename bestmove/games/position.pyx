"""A two-player game as the search sees it: a position on which moves are made and taken back.

A compiled game subclasses `Position`. A game in plain Python is searched through `PythonPosition`.
"""

from libc.string cimport memcpy, memset

from bestmove.games.bits cimport Bits, bit, hash_words, scramble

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

    cdef int exchange_loss(self, Move* move) noexcept nogil:
        """Static exchange evaluation (SEE): the pawns that a move loses, if it loses any."""
        return 0

    cdef Bits structure(self) noexcept nogil:
        """A hash of the mover and of what seldom changes, such as the pawns."""
        return self.ply % 2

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

    cdef int features(self, Bits* words) except -1 nogil:
        """Set a bit for each input of the network that is 1, and return one of the `VIEWS`.

        Positions with the same view have much the same inputs.
        """
        return 0

    cdef const float* row(self) except NULL nogil:
        with gil:
            raise NotImplementedError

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
    """A `Position` for a `TwoPlayerGame`, which it asks about each move.

    `planes` has the default encoding's plane for each side and mark, or is None where the game
    encodes by itself. With that encoding, and if `board_is_state`, the inputs serve as the key.
    """

    cdef object game, encoded
    cdef object ask_actions, ask_apply, ask_outcome, ask_turn, ask_board  # the game's methods
    cdef dict planes, codes
    cdef list states, turns, offered  # by ply; `offered` has the actions that `moves` last listed
    cdef bint keyed_by_inputs
    cdef int words
    cdef Bits inputs[MAX_WORDS]
    cdef object inputs_of  # the state that `inputs` are for

    def __init__(self, game, state, planes, *, bint board_is_state):
        self.game, self.planes, self.codes = game, planes, {}
        self.ask_actions, self.ask_apply, self.ask_outcome = game.actions, game.apply, game.outcome
        self.ask_turn, self.ask_board = game.turn, game.board
        self.states, self.offered = [state] * (MAX_PLY + 2), [()] * (MAX_PLY + 2)
        self.turns = [game.turn(state)] * (MAX_PLY + 2)
        self.words = (game.features + 63) // 64
        self.in_python, self.has_row = True, planes is None or self.words > MAX_WORDS
        self.keyed_by_inputs = board_is_state and not self.has_row
        self.inputs_of, self.clock_limit = self, MAX_PAST
        self.load_history(self.hashed(0), 0, ())

    cdef int moves(self, Move* moves, bint captures_only) except -1 nogil:
        cdef int at
        if captures_only:
            return 0
        with gil:
            self.offered[self.ply] = actions = self.ask_actions(self.states[self.ply])
            if len(actions) > MAX_MOVES:
                raise ValueError(f"A position may have up to {MAX_MOVES} actions.")
            for at, action in enumerate(actions):
                code = self.codes.setdefault(action, len(self.codes) % 0xFFFF)
                moves[at] = Move(code=code, order=0, detail=at)
            return len(actions)

    cdef int make(self, Move* move) except -1 nogil:
        cdef int ply = self.ply + 1
        with gil:
            self.states[ply] = after = self.ask_apply(self.states[self.ply], self.action(move))
            self.turns[ply] = turn = self.ask_turn(after)
            self.extra_turns[ply] = turn == self.turns[self.ply]
            self.push(self.hashed(ply), False)
        return 0

    cdef int status(self) except -1 nogil:
        with gil:
            outcome = self.ask_outcome(self.states[self.ply])
            if not outcome:
                return OPEN
            if outcome == self.turns[self.ply]:
                return WON
            return LOST if outcome in self.game.players else DRAWN

    cdef int features(self, Bits* words) except -1 nogil:
        with gil:
            self.encode(self.ply)
            memcpy(words, self.inputs, self.words * sizeof(Bits))
            return self.turns[self.ply] != self.turns[0]

    cdef const float* row(self) except NULL nogil:
        with gil:
            self.encoded = self.game.encode([self.states[self.ply]]).tobytes()
            return <const float*><const char*>self.encoded

    cdef object action(self, Move* move):
        return self.offered[self.ply][move.detail]

    cpdef object state(self):
        return self.states[self.ply]

    cdef int encode(self, int ply) except -1:
        """Fill in `inputs` as `TwoPlayerGame.encode` would."""
        if self.inputs_of is self.states[ply]:
            return 0
        board = self.ask_board(self.states[ply])
        cdef dict planes = self.planes[self.turns[ply]]
        cdef int cells = len(board), cell, place
        cdef bint second = self.turns[ply] != self.game.players[0]
        if (len(planes) + 1) * cells > 64 * self.words:
            raise ValueError("`board` must have a mark for each of `cells`.")
        memset(self.inputs, 0, self.words * sizeof(Bits))
        for cell, mark in enumerate(board):
            place = cells * <int>planes[mark] + cell
            self.inputs[place >> 6] |= bit(place & 63)
        for place in range(cells * len(planes), cells * (len(planes) + second)):
            self.inputs[place >> 6] |= bit(place & 63)
        self.inputs_of = self.states[ply]
        return 0

    cdef Bits hashed(self, int ply) except? 0:
        """Hash a state. Python's own hash would differ from one process to the next."""
        cdef Bits key = 0
        cdef unsigned char byte
        if self.keyed_by_inputs:
            self.encode(ply)
            return hash_words(self.inputs, self.words)
        for byte in <bytes>self.game.key(self.states[ply]).encode():
            key = scramble(key + byte + 1)
        return key
