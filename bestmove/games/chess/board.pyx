"""The rules of chess, on bitboards."""

from libc.string cimport memcpy, memset

from bestmove.games.bits cimport (
    Bits, above_highest, bit, count, lowest, reverse_bytes, reverse_each_byte, scramble, take_lowest
)
from bestmove.games.position cimport DRAWN, LOST, MAX_MOVES, MAX_PLY, Move, Position

from bestmove.games.state import State

include "attacks.pxi"
include "moves.pxi"

NAMES = tuple([file + rank for rank in "87654321" for file in "abcdefgh"])
PROMOTIONS = ("", "n", "b", "r", "q")
cdef dict ACTIONS = {  # by the move's code
    code: NAMES[code & 63] + NAMES[code >> 6 & 63] + PROMOTIONS[code >> 12]
    for code in range(len(PROMOTIONS) << 12)
    if code < 1 << 12 or LAST_RANKS & bit(code >> 6 & 63)
}
cdef dict CODES = {action: code for code, action in ACTIONS.items()}
LETTERS = b"PNBRQKpnbrqk"

cdef enum:
    LAST_NUMBER = 65535

cdef Bits LIGHT_SQUARES = 0xAA55AA55AA55AA55ULL


cdef class ChessPosition(Position):
    cdef Board boards[MAX_PLY + 2]
    cdef Bits piece_keys[MAX_PLY + 2]
    cdef bint checks[MAX_PLY + 2]

    def __init__(self, state, bint claims=True):
        cdef Board* board = &self.boards[0]
        load(board, state.board)
        self.piece_keys[0] = state.key ^ rights_key(board)
        self.checks[0] = checkers(board, board.turn) != 0
        # The fifty-move rule and threefold repetition need a claim. The 75-move rule and fivefold
        # repetition draw without one.
        self.clock_limit, self.repetitions = (100, 3) if claims else (150, 5)
        self.load_history(state.key, state.clock, state.past)

    def ending(self):
        if cannot_mate(&self.boards[self.ply]):
            return "insufficient_material"
        if not self.actions():
            return "checkmate" if self.checks[self.ply] else "stalemate"
        return Position.ending(self)

    def sound_actions(self):
        """The captures that lose no material, and the checks and moves that leave none to win."""
        cdef Move moves[MAX_MOVES]
        captures, others = [], []
        for at in range(self.moves(moves, False)):
            self.make(&moves[at])
            if moves[at].order > 0:
                captures.append(self.action(&moves[at]))
            elif moves[at].order == 0 and (self.checks[self.ply] or self.is_quiet()):
                others.append(self.action(&moves[at]))
            self.unmake()
        return captures, others

    def quiet_end(self, list line not None):
        """The packed features after these actions, if that position is open and quiet."""
        cdef Move moves[MAX_MOVES]
        cdef int at, code
        self.ply = 0
        for action in line[:MAX_PLY]:
            code = CODES.get(action, 0)
            for at in range(self.moves(moves, False)):
                if moves[at].code == code:
                    self.make(&moves[at])
                    break
            else:
                raise ValueError(f"{action!r} is not a legal action.")
        if self.is_quiet() and self.standing() < <int>DRAWN:
            return self.packed_features(12 * sizeof(Bits))

    cdef bint is_quiet(self) except -1:
        """Whether the mover is out of check, and can neither win an exchange nor queen safely."""
        cdef Move moves[MAX_MOVES]
        cdef int at
        for at in range(self.moves(moves, True)):
            if self.exchange_loss(&moves[at]) < 0:
                return False
        return not self.checks[self.ply]

    cdef int exchange_loss(self, Move* move) noexcept nogil:
        cdef Board* board = &self.boards[self.ply]
        cdef int source = move.code & 63, target = move.code >> 6 & 63
        cdef int gain = WORTH[kind_on(board, target)] + (move.code >> 12 == QUEEN)
        cdef Bits occupied = everything(board) ^ bit(source)
        return exchange(board, target, move.detail, 1 - board.turn, occupied) - gain

    cdef Bits structure(self) noexcept nogil:
        cdef Board* board = &self.boards[self.ply]
        cdef Bits pawns = board.kinds[PAWN]
        return scramble(pawns + scramble(pawns & board.sides[board.turn]))

    cdef int moves(self, Move* moves, bint captures_only) except -1 nogil:
        return list_moves(&self.boards[self.ply], self.checks[self.ply], moves, captures_only)

    cdef int make(self, Move* move) except -1 nogil:
        cdef Board* board = self.next_board()
        cdef int source = move.code & 63, target = move.code >> 6 & 63, kind = move.detail
        cdef int side = board.turn, taken = target, right
        if kind == PAWN and board.en_passant and target == board.en_passant:
            taken -= forwards(side)
        cdef bint captures = board.sides[1 - side] & bit(taken) != 0
        if captures:
            self.toggle(1 - side, kind_on(board, taken), taken)
        self.toggle(side, kind, source)
        self.toggle(side, move.code >> 12 or kind, target)
        if kind == KING and abs(target - source) == 2:
            self.toggle(side, ROOK, ROOK_HOMES[2 * side + (target < source)])
            self.toggle(side, ROOK, (source + target) // 2)
        for right in range(4 if board.castling else 0):
            if (bit(source) | bit(target)) & (bit(KING_HOMES[right]) | bit(ROOK_HOMES[right])):
                board.castling &= ~(1 << right)
        self.hand_over(
            (source + target) // 2 if kind == PAWN and abs(target - source) == 16 else 0,
            kind != PAWN and not captures,
        )
        return 0

    cdef bint make_pass(self) noexcept nogil:
        """Make a null move, unless the mover has only king and pawns, where zugzwang is common."""
        cdef Board* board = self.next_board()
        if not board.sides[board.turn] & ~(board.kinds[PAWN] | board.kinds[KING]):
            return False
        self.hand_over(0, False)
        return True

    cdef int is_unsettled(self) except -1 nogil:
        return self.checks[self.ply]

    cdef int status(self) except -1 nogil:
        return DRAWN if cannot_mate(&self.boards[self.ply]) else Position.status(self)

    cdef int status_without_moves(self) noexcept nogil:
        return LOST if self.checks[self.ply] else DRAWN

    cdef int features(self, Bits* words) except -1 nogil:
        """Encode 12 piece planes, the mover's first, flipped so that it plays up the board.

        The board is also mirrored if need be, to put the mover's king on the right half.
        """
        cdef Board* board = &self.boards[self.ply]
        cdef int side = board.turn, plane
        cdef bint mirrored = king_of(board, side) % 8 < 4
        cdef Bits pieces
        for plane in range(12):
            pieces = board.kinds[plane % 6] & board.sides[side ^ plane // 6]
            pieces = reverse_bytes(pieces) if side == BLACK else pieces
            words[plane] = reverse_each_byte(pieces) if mirrored else pieces
        return 2 * mirrored + side

    cdef object action(self, Move* move):
        return ACTIONS[move.code]

    cpdef object state(self):
        cdef Board* board = &self.boards[self.ply]
        key, clock = self.keys[self.root + self.ply], self.clocks[self.ply]
        return State((<char*>board)[:sizeof(Board)], board.turn, key, clock, self.past())

    cdef inline Board* next_board(self) noexcept nogil:
        self.boards[self.ply + 1] = self.boards[self.ply]
        self.piece_keys[self.ply + 1] = self.piece_keys[self.ply]
        return &self.boards[self.ply + 1]

    cdef inline void toggle(self, int side, int kind, int square) noexcept nogil:
        """Put a piece on the next board, or take it off."""
        self.boards[self.ply + 1].kinds[kind] ^= bit(square)
        self.boards[self.ply + 1].sides[side] ^= bit(square)
        self.piece_keys[self.ply + 1] ^= piece_key(side, kind, square)

    cdef void hand_over(self, int skipped, bint reversible) noexcept nogil:
        cdef Board* board = &self.boards[self.ply + 1]
        board.number = min(board.number + board.turn, LAST_NUMBER)
        board.turn = 1 - board.turn
        board.en_passant = skipped if skipped and en_passant_capturers(board, skipped) else 0
        self.checks[self.ply + 1] = checkers(board, board.turn) != 0
        self.push(self.piece_keys[self.ply + 1] ^ rights_key(board), reversible)


cdef inline Bits piece_key(int side, int kind, int square) noexcept nogil:
    return scramble(1 + square + 64 * (kind + 6 * side))


cdef inline Bits rights_key(Board* board) noexcept nogil:
    return scramble(bit(32) | board.turn | board.castling << 1 | board.en_passant << 5)


cdef inline bint cannot_mate(Board* board) noexcept nogil:
    """Whether material is insufficient: kings with at most a knight, or same-coloured bishops."""
    cdef Bits knights = board.kinds[KNIGHT], bishops = board.kinds[BISHOP]
    if board.kinds[PAWN] | board.kinds[ROOK] | board.kinds[QUEEN]:
        return False
    if knights:
        return count(knights) == 1 and not bishops
    return not bishops & LIGHT_SQUARES or not bishops & ~LIGHT_SQUARES


cdef load(Board* board, bytes record):
    if record is None or len(record) != sizeof(Board):
        raise TypeError("This is not a chess state.")
    memcpy(board, <char*>record, sizeof(Board))


def set_up(bytes letters, int turn, str castling, int en_passant, int clock, int number):
    """The state with a FEN's fields, or None if the checks in it are impossible.

    `fen.py` has seen to it that the pieces and the castling rights are possible. An en passant
    square that no pawn can use is dropped.
    """
    cdef Board board
    cdef Bits key = 0
    memset(&board, 0, sizeof(Board))
    for square, letter in enumerate(letters):
        if letter in LETTERS:
            side, kind = divmod(LETTERS.index(letter), 6)
            board.kinds[kind] |= bit(square)
            board.sides[side] |= bit(square)
            key ^= piece_key(side, kind, square)
    board.turn, board.number = turn, number
    board.castling = sum([1 << "KQkq".index(right) for right in castling])
    if checkers(&board, 1 - turn) or count(checkers(&board, turn)) > 2:
        return None
    cdef int step = forwards(turn)
    if (
        en_passant
        and board.kinds[PAWN] & board.sides[1 - turn] & bit(en_passant - step)
        and not everything(&board) & (bit(en_passant) | bit(en_passant + step))
        and en_passant_capturers(&board, en_passant)
    ):
        board.en_passant = en_passant
    return State((<char*>&board)[:sizeof(Board)], turn, key ^ rights_key(&board), clock, ())


def squares(state):
    """A FEN letter or a dot for each of `NAMES`."""
    cdef Board board
    cdef int square, kind
    cdef char letters[64]
    load(&board, state.board)
    for square in range(64):
        kind = kind_on(&board, square)
        letters[square] = b"PNBRQK.pnbrqk."[kind + 7 * (board.sides[BLACK] >> square & 1)]
    return letters[:64].decode()


def rights(state):
    """The castling rights, the en passant square or 0, and the move's number."""
    cdef Board board
    load(&board, state.board)
    castling = "".join([right for at, right in enumerate("KQkq") if board.castling >> at & 1])
    return castling, board.en_passant, board.number
