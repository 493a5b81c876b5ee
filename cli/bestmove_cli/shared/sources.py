"""Finds the model that a word on the command line stands for: a version, an alias or a file."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from bestmove.games.game import AnyGame
from bestmove.loading import read_model
from bestmove_registry.arguments import ALIAS
from bestmove_registry.gate import require_fit
from bestmove_registry.interface import Registry
from bestmove_registry.records import ACTIVE, Record, digest_of, read_reference


class NamedModel(NamedTuple):
    name: str
    model: bytes
    digest: str
    record: Record | None  # a file has none


def registry_reference(word: str) -> int | str | None:
    """The version or the alias that a word means; None where it means a file."""
    reference = read_reference(word)
    is_alias = reference == ACTIVE or (ALIAS.fullmatch(word) and not Path(word).exists())
    return reference if isinstance(reference, int) or is_alias else None


def find_source(game: AnyGame, word: str, registry: Callable[[], Registry]) -> NamedModel:
    """Read the model that `word` names. The registry is opened only for a version or an alias."""
    if (reference := registry_reference(word)) is None:
        model = read_model(Path(word))
        return NamedModel(Path(word).name, model, digest_of(model), None)
    record, model = registry().fetch(game, reference)
    require_fit(game, record)
    return NamedModel(f"version {record.version}", model, record.digest, record)
