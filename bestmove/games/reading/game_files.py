"""Reads the TOML file that describes a game. docs/own-games.md describes the format."""

import re
import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from bestmove.errors import InvalidGame, quote

ID = re.compile(r"[a-z0-9][a-z0-9_-]{0,63}")
MAX_BYTES, MAX_TITLE = 16 * 1024, 100


class GameFile:
    def __init__(self, file: Path) -> None:
        self._name, self.id = file.name, file.stem.lower()
        self._text, self.table = _read_toml(file)
        if not ID.fullmatch(self.id):
            raise InvalidGame(f"{file.name}: a game's id is its name, of letters, digits, - and _.")

    def require_keys(self, keys: Sequence[str]) -> None:
        """Raise `InvalidGame` unless it has only these keys, with text for each."""
        for key, value in self.table.items():
            if key not in keys:
                raise self.blame(key, f"{quote(key)} is not one of the keys {', '.join(keys)}")
            if not isinstance(value, str):
                raise self.blame(key, f"`{key}` must be text, in quotes")

    @property
    def title(self) -> str:
        if len(title := " ".join(self.table.get("title", "").split()) or self.id) > MAX_TITLE:
            raise self.blame("title", f"a title takes up to {MAX_TITLE} characters")
        return title

    def blame(self, key: str, cause: str, row: int | None = None) -> InvalidGame:
        """The error for a key, or for one row of its value."""
        return InvalidGame(f"{self._name}, line {_line_of(self._text, key, row)}: {cause}.")


def _read_toml(file: Path) -> tuple[str, dict[str, Any]]:
    try:
        with file.open("rb") as opened:
            if len(saved := opened.read(MAX_BYTES + 1)) > MAX_BYTES:
                raise InvalidGame(f"{file.name} is larger than {MAX_BYTES // 1024} KiB.")
        text = saved.decode("utf-8-sig")
        return text, tomllib.loads(text)
    except OSError as error:
        raise InvalidGame(f"{file.name} cannot be read: {error.strerror}.") from None
    except UnicodeDecodeError as error:
        line = 1 + saved[: error.start].count(b"\n")
        raise InvalidGame(f"{file.name}, line {line}: it is not UTF-8. Save it as that.") from None
    except (ValueError, RecursionError) as error:
        last = f"(at line {len(text.splitlines())}, the last)"
        cause = str(error).replace("(at end of document)", last)
        raise InvalidGame(
            f"{file.name} is not valid TOML: {cause}. Each value goes in quotes."
        ) from None


def _line_of(text: str, key: str, row: int | None) -> int:
    """The file's line number for a key, or for one row of its multi-line value.

    TOML drops a line break that comes right after the opening quotes.
    """
    found = re.search(rf"^[ \t\[\"']*{re.escape(key)}\b.*", text, re.MULTILINE)
    if not found:
        return 1
    line = 1 + text.count("\n", 0, found.start())
    if row is None:
        return line
    starts_below = found[0].rstrip().endswith(('"""', "'''"))
    return line + row + (1 if starts_below else 0)
