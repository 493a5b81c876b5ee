# Lists the legal moves. A move's code is its source, its target << 6 and any promotion << 12.

cdef int[4] KING_HOMES = [60, 60, 4, 4]  # for the rights K, Q, k and q
cdef int[4] ROOK_HOMES = [63, 56, 7, 0]
cdef Bits LAST_RANKS = 0xFF000000000000FFULL

cdef struct MoveList:
    Board* board
    Move* moves
    int size
    Bits doubtful  # the pieces whose moves could leave their king in check


cdef inline int forwards(int side) noexcept nogil:
    return 8 if side == BLACK else -8


cdef bint is_safe(Board* board, int source, int target, Bits taken) noexcept nogil:
    """Whether the mover's king is out of check after this move, which captures `taken`."""
    cdef int king = king_of(board, board.turn)
    cdef Bits occupied = everything(board) & ~bit(source) & ~taken | bit(target)
    cdef Bits enemies = board.sides[1 - board.turn] & ~taken
    return not attackers(board, target if source == king else king, occupied) & enemies


cdef inline int capture_order(Board* board, int kind, int source, int target) noexcept nogil:
    """A capture's MVV-LVA score (most valuable victim first); below 0 if the exchange loses."""
    cdef int victim = WORTH[kind_on(board, target)], loss = 0
    if kind != KING and WORTH[kind] > victim:
        loss = exchange(board, target, kind, 1 - board.turn, everything(board) ^ bit(source))
    return victim - loss if loss > victim else 8 * victim - kind


cdef inline void add(MoveList* found, int kind, int source, int target) noexcept nogil:
    cdef Board* board = found.board
    cdef int order = 0, code = source | target << 6, promotion
    cdef Bits their_pawns = board.kinds[PAWN] & board.sides[1 - board.turn]
    if found.doubtful & bit(source) and not is_safe(board, source, target, bit(target)):
        return
    if board.sides[1 - board.turn] & bit(target):
        order = capture_order(board, kind, source, target)
    elif PAWN < kind < KING and PAWN_ATTACKS[board.turn][target] & their_pawns:
        order = -WORTH[kind]
    if kind != PAWN or not LAST_RANKS & bit(target):
        append(found, code, order, kind)
        return
    append(found, code | QUEEN << 12, order + 8 * WORTH[QUEEN], PAWN)
    for promotion in range(KNIGHT, QUEEN):
        append(found, code | promotion << 12, -1, PAWN)


cdef inline void append(MoveList* found, int code, int order, int kind) noexcept nogil:
    found.moves[found.size] = Move(code=code, order=order, detail=kind)
    found.size += 1


cdef Bits en_passant_capturers(Board* board, int en_passant) noexcept nogil:
    """The pawns that may take en passant on this square."""
    cdef int side = board.turn, source
    cdef Bits legal = 0
    cdef Bits pawns = PAWN_ATTACKS[1 - side][en_passant] & board.kinds[PAWN] & board.sides[side]
    while pawns:
        source = take_lowest(&pawns)
        if is_safe(board, source, en_passant, bit(en_passant - forwards(side))):
            legal |= bit(source)
    return legal


cdef void add_pawn_moves(MoveList* found, bint captures_only) noexcept nogil:
    cdef Board* board = found.board
    cdef int side = board.turn, step = forwards(side), source
    cdef Bits pawns = board.kinds[PAWN] & board.sides[side], empty = ~everything(board), targets
    while pawns:
        source = take_lowest(&pawns)
        targets = bit(source + step) & empty
        if captures_only:
            targets &= LAST_RANKS
        elif targets and source // 8 == (1 if side == BLACK else 6):
            targets |= bit(source + 2 * step) & empty
        targets |= PAWN_ATTACKS[side][source] & board.sides[1 - side]
        while targets:
            add(found, PAWN, source, take_lowest(&targets))
    pawns = en_passant_capturers(board, board.en_passant) if board.en_passant else 0
    while pawns:
        append(found, take_lowest(&pawns) | board.en_passant << 6, 8 * WORTH[PAWN], PAWN)


cdef void add_castling(MoveList* found) noexcept nogil:
    cdef Board* board = found.board
    cdef int right, king, step
    for right in range(2 * board.turn, 2 * board.turn + 2):
        king, step = KING_HOMES[right], -1 if right % 2 else 1
        if (
            board.castling >> right & 1
            and along(0, king, everything(board)) & bit(ROOK_HOMES[right])
            and is_safe(board, king, king + step, 0)
        ):
            add(found, KING, king, king + 2 * step)


cdef int list_moves(Board* board, bint in_check, Move* moves, bint captures_only) noexcept nogil:
    """Fill in the legal moves, and return their number. With 16 pieces they fit `MAX_MOVES`."""
    cdef int king = king_of(board, board.turn), kind, source
    cdef Bits mine = board.sides[board.turn], theirs = board.sides[1 - board.turn], pieces, targets
    cdef Bits occupied = mine | theirs
    cdef MoveList found = MoveList(board=board, moves=moves, size=0, doubtful=bit(king))
    if in_check:
        found.doubtful = mine
    elif LINES[king] & theirs & (board.kinds[BISHOP] | board.kinds[ROOK] | board.kinds[QUEEN]):
        found.doubtful |= attacks(QUEEN, king, occupied)  # any of these may be pinned
    add_pawn_moves(&found, captures_only)
    for kind in range(KNIGHT, NO_PIECE):
        pieces = board.kinds[kind] & mine
        while pieces:
            source = take_lowest(&pieces)
            targets = attacks(kind, source, occupied) & (theirs if captures_only else ~mine)
            while targets:
                add(&found, kind, source, take_lowest(&targets))
    if board.castling and not in_check and not captures_only:
        add_castling(&found)
    return found.size
