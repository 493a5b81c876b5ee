"""Writes a file whole or not at all."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from secrets import token_hex
from typing import BinaryIO


@contextmanager
def writing(path: Path, *, replace: bool, mode: int = 0o666) -> Iterator[BinaryIO]:
    """Open a temporary file that takes the place of `path` once it is completely written.

    Without `replace`, a file that exists at `path` by then is kept, and `FileExistsError` is
    raised.
    """
    path = path.resolve() if replace else path  # write to a link's target, and keep the link
    partial = path.with_name(f".{token_hex(8)}.partial")
    partial.touch(mode, exist_ok=False)
    try:
        with partial.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if replace and path.exists():
            shutil.copymode(path, partial)
        elif not replace:
            path.touch(mode, exist_ok=False)  # reserves the name, or fails if it is taken
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
