# The numbers that tune the search. A game's own are in its `Tuning`.

# Futility pruning, reverse futility pruning and late-move pruning
cdef int FUTILITY_DEPTH = 6  # they apply only this near the horizon
cdef double IMPROVING_PLIES = 0.5  # reverse futility's margin is so many plies less when improving
cdef int LATE_MOVES = 3  # late-move pruning spares this many moves, plus the square of the depth
cdef int HISTORY_PRUNING_DEPTH = 3  # this near the horizon, a move is pruned if its history is
cdef int HISTORY_PRUNING = 3000  # below minus this much for each ply

# Null-move pruning
cdef int NULL_MOVE_DEPTH = 2  # the least depth at which it applies
cdef int NULL_MOVE_REDUCTION = 4  # plies, and one more for each NULL_MOVE_DIVISOR of depth
cdef int NULL_MOVE_DIVISOR = 4
cdef int NULL_MOVE_LEAD = 2  # and up to so many more, one for each futility margin above beta

# Singular extensions
cdef int SINGULAR_DEPTH = 6  # the least depth at which they apply
cdef int SINGULAR_DIVISOR = 30  # other moves must fall short by a futility margin in so many plies

# Correction history
cdef double CORRECTION_LIMIT = 1  # in futility margins
cdef double CORRECTION_RATE = 1 / 64.0  # the weight of a new result, for each ply of its depth

# Internal iterative reduction
cdef int IIR_DEPTH = 4  # the least depth at which it applies

# Late-move reductions
cdef int LMR_DEPTH = 3  # the least depth at which they apply
cdef int LMR_FULL_MOVES = 2  # so many moves are never reduced
cdef double LMR_BASE = 1.2
cdef double LMR_DIVISOR = 2.2
cdef double LMR_IMPROVING = 0.5  # plies less, when improving
cdef double LMR_HISTORY = 4  # plies less, for a history of MAX_HISTORY
cdef double LMR_HISTORY_LIMIT = 1.5  # plies

# The history heuristic's bonus for a cutoff
cdef int BONUS_PER_PLY = 300
cdef int BONUS_OFFSET = 150
cdef int MAX_BONUS = 2048

# The quiescence search in `play`, where an untrained network would follow captures without end
cdef int QUICK_CAPTURE_PLIES = 3

# The transposition table
cdef int MIN_ENTRIES = 1 << 8  # of 16 bytes each
cdef int MAX_ENTRIES = 1 << 20  # for one search alone
cdef int ENTRIES_PER_SECOND = 3000000  # a table that is larger than it need be is slower
cdef int REPLACE_DEPTH = 2  # an entry replaces another position's that is at most this much deeper
