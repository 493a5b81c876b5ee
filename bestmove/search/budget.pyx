"""Counts a search's work against its budget and its time."""

from posix.time cimport CLOCK_MONOTONIC, clock_gettime, timespec

cdef enum:
    CLOCK_POSITIONS = 32  # positions between two readings of the clock

cdef double PAUSE_SECONDS = 0.005


cdef class NodeBudget:
    """The limits of one search: `limit` positions, `seconds` of searching, and a `deadline`.

    The deadline, on the clock of `time.monotonic`, is a backstop.

    `pause` is called every few milliseconds. It may block while other searches have their turn,
    and ends this one by returning False.
    """

    def __init__(self, limit, seconds, deadline, pause):
        self.limit, self.seconds, self.deadline, self.pause = limit, seconds, deadline, pause
        self.started, self.next_pause = now(), now() + PAUSE_SECONDS
        self.hold_back(0)

    def hold_back(self, double share):
        """Keep this share of the positions and of the time in reserve, until the next call."""
        self.usable = self.limit - <long long>(share * self.limit)
        self.usable_seconds = (1 - share) * self.seconds

    cdef int spend(self, long long positions) except -1 nogil:
        """Whether this many more positions may be visited. If so, they are counted."""
        if self.nodes + positions > self.usable:
            return False
        self.countdown -= positions
        if self.countdown <= 0 and not self.look_at_clock():
            return False
        self.nodes += positions
        return True

    cdef int look_at_clock(self) except -1 nogil:
        """Whether there is time left."""
        cdef double time = now()
        if time > self.next_pause and not self.truncated:
            with gil:
                self.truncated = self.pause is not None and not self.pause()
            self.started += now() - time  # a wait is not time spent searching
            time = now()
            self.next_pause = time + PAUSE_SECONDS
        self.truncated |= time > self.deadline
        self.out_of_time = self.truncated or time - self.started > self.usable_seconds
        self.countdown = 0 if self.out_of_time else CLOCK_POSITIONS
        return not self.out_of_time


cdef inline double now() noexcept nogil:
    cdef timespec time
    clock_gettime(CLOCK_MONOTONIC, &time)
    return time.tv_sec + 1e-9 * time.tv_nsec
