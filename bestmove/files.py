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
    """Without `replace`, a file that is there by the end stays, and `FileExistsError` is raised."""
    path = path.resolve() if replace else path  # a link stays a link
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
            path.touch(mode, exist_ok=False)  # claims the name
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
