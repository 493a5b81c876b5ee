"""The rules of checkers, on bitboards.

One bit is left out after every eight squares. A diagonal step is then always 4 or 5 bits long, and
one that leaves the board lands on no square.
"""

from libc.string cimport memcpy

from bestmove.games.bits cimport (
    Bits, bit, count, reverse_bytes, reverse_each_byte, scramble, take_lowest
)
from bestmove.games.position cimport MAX_MOVES, MAX_PLY, Move, Position

from bestmove.games.state import State

cdef enum:
    BLACK, WHITE

cdef enum:
    QUIET_PLIES = 80  # 40 moves each, with no capture and no man's move
    NEVER = 1 << 30
    # A move's `detail` has a bit for each captured piece. From this bit up, it has two bits for the
    # direction of each jump.
    WAYS_AT = 36

cdef struct Board:
    Bits sides[2]
    Bits kings
    Bits turn

cdef struct MoveList:
    Move* moves
    int size

cdef int[4] WAYS = [4, 5, -4, -5]  # the diagonal steps; Black's men use the first two
cdef Bits SQUARES = 0x7FBFDFEFFULL
cdef Bits[2] CROWNING = [0x780000000ULL, 0xFULL]
MARKS = "bwBW"


cdef class CheckersPosition(Position):
    cdef Board boards[MAX_PLY + 2]

    def __init__(self, state, bint claims=True):
        load(&self.boards[0], state.board)
        self.clock_limit = QUIET_PLIES if claims else NEVER
        self.repetitions = 3 if claims else NEVER
        self.load_history(state.key, state.clock, state.past)

    cdef int moves(self, Move* moves, bint captures_only) except -1 nogil:
        cdef Board* board = &self.boards[self.ply]
        cdef MoveList found = MoveList(moves=moves, size=0)
        cdef Bits pieces = jumpers(board)
        cdef int source
        if not pieces and not captures_only:
            add_steps(board, &found)
        while pieces:
            source = take_lowest(&pieces)
            add_jumps(board, &found, source, source, 0, 0)
        return found.size

    cdef int make(self, Move* move) except -1 nogil:
        self.boards[self.ply + 1] = self.boards[self.ply]
        cdef Board* board = &self.boards[self.ply + 1]
        cdef Bits source = bit(move.code & 63), target = bit(move.code >> 6)
        cdef Bits taken = move.detail & SQUARES
        cdef bint king = board.kings & source != 0
        board.sides[board.turn] ^= source ^ target
        board.sides[1 - board.turn] ^= taken
        board.kings &= ~(source | taken)
        board.kings |= target if king else target & CROWNING[board.turn]
        board.turn = 1 - board.turn
        self.push(key_of(board), king and not taken)
        return 0

    cdef int is_unsettled(self) except -1 nogil:
        """Whether the mover must capture or has no move. The network rates neither."""
        return jumpers(&self.boards[self.ply]) != 0 or not can_step(&self.boards[self.ply])

    cdef int features(self, Bits* words) except -1 nogil:
        """Encode, from the mover's side, its men and kings, then the opponent's kings and men."""
        cdef Board* board = &self.boards[self.ply]
        cdef Bits black = board.sides[BLACK], white = board.sides[WHITE], kings = board.kings
        words[0] = closed_up(black & ~kings) | closed_up(black & kings) << 32
        words[1] = closed_up(white & kings) | closed_up(white & ~kings) << 32
        if board.turn == WHITE:  # reversing the bits swaps the sides and turns the board round
            words[0], words[1] = backwards(words[1]), backwards(words[0])
        return board.turn

    cdef object action(self, Move* move):
        cdef int place = move.code & 63, jump
        if not move.detail:
            return f"{square_at(place)}-{square_at(move.code >> 6)}"
        squares = [str(square_at(place))]
        for jump in range(count(move.detail & SQUARES)):
            place += 2 * WAYS[move.detail >> WAYS_AT + 2 * jump & 3]
            squares.append(str(square_at(place)))
        return "x".join(squares)

    cpdef object state(self):
        return state_of(&self.boards[self.ply], self.clocks[self.ply], self.past())


cdef inline Bits shifted(Bits pieces, int way) noexcept nogil:
    return pieces << WAYS[way] if way < 2 else pieces >> -WAYS[way]


cdef inline Bits able(Board* board, int way) noexcept nogil:
    """The mover's pieces that may go this way."""
    return board.sides[board.turn] & (SQUARES if <Bits>(way // 2) == board.turn else board.kings)


cdef inline Bits empty(Board* board) noexcept nogil:
    return SQUARES ^ board.sides[BLACK] ^ board.sides[WHITE]


cdef Bits jumpers(Board* board) noexcept nogil:
    cdef Bits found = 0, prey
    cdef int way
    for way in range(4):
        prey = shifted(empty(board), way ^ 2) & board.sides[1 - board.turn]
        found |= shifted(prey, way ^ 2) & able(board, way)
    return found


cdef inline bint can_step(Board* board) noexcept nogil:
    cdef Bits targets = 0
    cdef int way
    for way in range(4):
        targets |= shifted(able(board, way), way)
    return targets & empty(board) != 0


cdef void add_steps(Board* board, MoveList* found) noexcept nogil:
    cdef int way, target
    cdef Bits targets
    for way in range(4):
        targets = shifted(able(board, way), way) & empty(board)
        while targets:
            target = take_lowest(&targets)
            append(found, target - WAYS[way], target, 0)


cdef void add_jumps(
    Board* board, MoveList* found, int source, int place, int jumps, Bits detail
) noexcept nogil:
    """Add each complete jump sequence that continues from `place`.

    A man cannot jump on from the far row, so crowning ends its move.
    """
    cdef Bits prey = board.sides[1 - board.turn] & ~detail, over, longer
    cdef int way
    cdef bint ends = True
    for way in range(4):
        over = shifted(bit(place), way) & prey
        if able(board, way) & bit(source) and shifted(over, way) & (empty(board) | bit(source)):
            longer, ends = detail | over | <Bits>way << WAYS_AT + 2 * jumps, False
            add_jumps(board, found, source, place + 2 * WAYS[way], jumps + 1, longer)
    if ends:
        append(found, source, place, detail)


cdef inline void append(MoveList* found, int source, int target, Bits detail) noexcept nogil:
    if found.size < MAX_MOVES:
        found.moves[found.size] = Move(
            code=source | target << 6, order=count(detail & SQUARES), detail=detail
        )
        found.size += 1


cdef inline Bits closed_up(Bits pieces) noexcept nogil:
    """Compress a bitboard to 32 bits, by removing the unused bit after every eight squares."""
    return pieces & 0xFF | pieces >> 1 & 0xFF00 | pieces >> 2 & 0xFF0000 | pieces >> 3 & 0xFF000000U


cdef inline Bits backwards(Bits bits) noexcept nogil:
    return reverse_each_byte(reverse_bytes(bits))


cdef inline Bits key_of(Board* board) noexcept nogil:
    cdef Bits pieces = closed_up(board.sides[BLACK]) | closed_up(board.sides[WHITE]) << 32
    return scramble(scramble(pieces) + 2 * board.kings + board.turn)


cdef inline int square_at(int place):
    return place - place // 9 + 1


cdef inline int place_of(int square):
    return square - 1 + (square - 1) // 8


cdef state_of(Board* board, int clock, tuple past):
    return State((<char*>board)[:sizeof(Board)], board.turn, key_of(board), clock, past)


cdef load(Board* board, bytes record):
    if record is None or len(record) != sizeof(Board):
        raise TypeError("This is not a checkers state.")
    memcpy(board, <char*>record, sizeof(Board))


def set_up(list marks, bint turn):
    """The state with one of `MARKS`, or None, on each square."""
    cdef Board board = Board(sides=[0, 0], kings=0, turn=turn)
    for square, mark in enumerate(marks[:32], 1):
        if mark:
            king, side = divmod(MARKS.index(mark), 2)
            board.sides[side] |= bit(place_of(square))
            board.kings |= king * bit(place_of(square))
    return state_of(&board, 0, ())


def marks(state):
    cdef Board board
    cdef int side, place
    load(&board, state.board)
    found = [None] * 32
    for side in range(2):
        while board.sides[side]:
            place = take_lowest(&board.sides[side])
            found[square_at(place) - 1] = MARKS[side + 2 * (board.kings >> place & 1)]
    return found


def between(int one, int other):
    """The square that a jump from one to the other goes over."""
    return square_at((place_of(one) + place_of(other)) // 2)
