"""How many cores there are to work on."""

import os


def allowed_cores() -> int:
    """The number of cores that this process may run on, which may be fewer than the machine's."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
