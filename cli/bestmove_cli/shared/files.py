"""The files that commands write. One is replaced only if the user named it, or it is our own."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import click

from bestmove.files import writing


@dataclass(frozen=True)
class OutputFile:
    """A file to write. Create this before the work starts, so that a bad path fails early."""

    path: Path
    replaceable: Callable[[Path], bool]  # whether an existing file may be replaced
    way_out: str

    def __post_init__(self) -> None:
        if os.path.lexists(self.path) and not self.replaceable(self.path):
            raise click.UsageError(f"{self.path} exists, and would be replaced. {self.way_out}")
        self.path.parent.mkdir(parents=True, exist_ok=True)
        if not os.access(self.path.parent, os.W_OK):
            raise click.ClickException(f"Cannot write in the folder {self.path.parent}.")

    def __str__(self) -> str:
        return str(self.path)

    def write(self, content: bytes) -> None:
        try:
            with writing(self.path, replace=self.replaceable(self.path)) as file:
                file.write(content)
        except FileExistsError:
            raise click.ClickException(
                f"{self.path} appeared while this ran, and is left as it is. Move it away."
            ) from None


def named(path: Path, *suffixes: str) -> OutputFile:
    if path.suffix.lower() not in suffixes:
        raise click.UsageError(f"The name {path} must end in {' or '.join(suffixes)}.")
    return OutputFile(path, lambda _: True, "")


def named_or_default(out: Path | None, default: str) -> OutputFile:
    if out:
        return named(out, Path(default).suffix)
    return OutputFile(
        Path(default), lambda _: False, "Give --out to replace it or to name another."
    )
