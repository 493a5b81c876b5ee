"""A server's private folder, for the files that its workers share.

It is in shared memory, because a cleaner may empty the temporary folder and anything may fill it.
"""

import fcntl
import os
import shutil
from contextlib import suppress
from pathlib import Path
from tempfile import gettempdir, mkdtemp

IN_MEMORY = Path("/dev/shm")
SUFFIX = ".bestmove"


def make_private_folder() -> Path:
    """Make a folder that is locked while this process or a worker lives.

    A server that was killed leaves its folder unlocked, and the next one to start deletes it.
    """
    parent = IN_MEMORY if os.access(IN_MEMORY, os.W_OK) else Path(gettempdir())  # macOS has none
    for left in parent.glob(f"*{SUFFIX}"):
        with suppress(OSError):  # it is in use, or another user's
            os.close(_lock(left))
            shutil.rmtree(left)
    folder = Path(mkdtemp(dir=parent))
    _lock(folder)  # before it has the name that others look for
    return folder.rename(folder.with_suffix(SUFFIX))


def _lock(folder: Path) -> int:
    descriptor = os.open(folder, os.O_DIRECTORY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError:
        os.close(descriptor)
        raise
    return descriptor
