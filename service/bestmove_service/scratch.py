"""Guards uses of the temporary folder, which a cleaner may delete and anything may fill."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import gettempdir

from bestmove_registry.errors import Overloaded


@contextmanager
def using_temporary_folder() -> Iterator[None]:
    try:
        Path(gettempdir()).mkdir(parents=True, exist_ok=True)
        yield
    except OSError as cause:
        error = Overloaded("The server has no room for this at present. Try again later.")
        error.add_note(f"The temporary folder cannot be written: {cause}")
        raise error from cause
