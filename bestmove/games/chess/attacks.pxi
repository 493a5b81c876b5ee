# Which squares each piece attacks. Squares count in reading order, from a8 to h1.

cdef enum:
    WHITE, BLACK

cdef enum:
    PAWN, KNIGHT, BISHOP, ROOK, QUEEN, KING, NO_PIECE

cdef struct Board:
    Bits kinds[6]
    Bits sides[2]
    int turn
    int castling  # a bit for each of K, Q, k and q
    int en_passant  # the square on which a pawn can take en passant, or 0
    int number  # the fullmove number

cdef Bits LEAPS[6][64]  # the attacks of a knight and of a king, by kind and square
cdef Bits PAWN_ATTACKS[2][64]
# By direction and square. The first four directions lead towards h1, and the rest are their
# opposites. In each half, two are straight and two diagonal.
cdef Bits RAYS[8][64]
cdef Bits LINES[64]  # a queen's attacks on an empty board


cdef Bits reach(int square, steps, int farthest):
    cdef Bits squares = 0
    for down, right in steps:
        for distance in range(1, farthest + 1):
            row, file = square // 8 + distance * down, square % 8 + distance * right
            if 0 <= row < 8 and 0 <= file < 8:
                squares |= bit(8 * row + file)
    return squares


cdef fill_tables():
    ways = [(0, 1), (1, 0), (1, 1), (1, -1), (0, -1), (-1, 0), (-1, -1), (-1, 1)]
    leaps = [(a, b) for a in (-2, -1, 1, 2) for b in (-2, -1, 1, 2) if abs(a) != abs(b)]
    for square in range(64):
        LEAPS[KNIGHT][square], LEAPS[KING][square] = reach(square, leaps, 1), reach(square, ways, 1)
        PAWN_ATTACKS[WHITE][square] = reach(square, ways[6:], 1)
        PAWN_ATTACKS[BLACK][square] = reach(square, ways[2:4], 1)
        for way in range(8):
            RAYS[way][square] = reach(square, [ways[way]], 7)
            LINES[square] |= RAYS[way][square]


fill_tables()


cdef inline Bits along(int way, int square, Bits occupied) noexcept nogil:
    """A sliding piece's attacks both ways along a line, up to and including the first blocker.

    Where there is no blocker, the bit scan finds a corner square, whose ray is empty.
    """
    cdef Bits ahead = RAYS[way][square], behind = RAYS[way + 4][square]
    ahead ^= RAYS[way][lowest(ahead & occupied | bit(63))]
    return ahead | behind ^ RAYS[way + 4][63 - above_highest(behind & occupied | 1)]


cdef inline Bits straight(int square, Bits occupied) noexcept nogil:
    return along(0, square, occupied) | along(1, square, occupied)


cdef inline Bits diagonal(int square, Bits occupied) noexcept nogil:
    return along(2, square, occupied) | along(3, square, occupied)


cdef inline Bits attacks(int kind, int square, Bits occupied) noexcept nogil:
    if kind == KNIGHT or kind == KING:
        return LEAPS[kind][square]
    if kind == BISHOP:
        return diagonal(square, occupied)
    return straight(square, occupied) | (diagonal(square, occupied) if kind == QUEEN else 0)


cdef inline Bits attackers(Board* board, int square, Bits occupied) noexcept nogil:
    """The pieces of both sides that attack a square, among those on `occupied`."""
    cdef Bits* kinds = board.kinds
    return occupied & (
        PAWN_ATTACKS[BLACK][square] & kinds[PAWN] & board.sides[WHITE]
        | PAWN_ATTACKS[WHITE][square] & kinds[PAWN] & board.sides[BLACK]
        | LEAPS[KNIGHT][square] & kinds[KNIGHT]
        | LEAPS[KING][square] & kinds[KING]
        | diagonal(square, occupied) & (kinds[BISHOP] | kinds[QUEEN])
        | straight(square, occupied) & (kinds[ROOK] | kinds[QUEEN])
    )


cdef inline Bits everything(Board* board) noexcept nogil:
    return board.sides[WHITE] | board.sides[BLACK]


cdef inline int king_of(Board* board, int side) noexcept nogil:
    return lowest(board.kinds[KING] & board.sides[side])


cdef inline Bits checkers(Board* board, int side) noexcept nogil:
    return attackers(board, king_of(board, side), everything(board)) & board.sides[1 - side]


cdef inline int kind_on(Board* board, int square) noexcept nogil:
    cdef int kind
    for kind in range(NO_PIECE):
        if board.kinds[kind] & bit(square):
            return kind
    return NO_PIECE


cdef int[7] WORTH = [1, 3, 3, 5, 9, 100, 0]  # only to order captures; the network rates positions


cdef int exchange(Board* board, int square, int kind, int side, Bits occupied) noexcept nogil:
    """Static exchange evaluation: what `side` can win by capturing this piece on `square`."""
    cdef Bits takers = attackers(board, square, occupied) & board.sides[side]
    cdef int least = PAWN
    if not takers:
        return 0
    while not takers & board.kinds[least]:
        least += 1
    occupied ^= bit(lowest(takers & board.kinds[least]))
    return max(0, WORTH[kind] - exchange(board, square, least, 1 - side, occupied))
