cdef class NodeBudget:
    cdef readonly long long limit
    cdef public long long nodes
    # `truncated`: stopped by the deadline or by `pause`. `out_of_time`: by those or by `seconds`.
    cdef readonly bint truncated, out_of_time
    cdef long long usable
    cdef double seconds, usable_seconds, started, deadline, next_pause
    cdef int countdown
    cdef object pause

    cdef int spend(self, long long positions) except -1 nogil
    cdef int look_at_clock(self) except -1 nogil
