"""What the registry says about its contents."""

import hashlib
import re
from dataclasses import dataclass
from typing import Any

from bestmove.grading.grades import Grade

ACTIVE = "active"


def read_reference(model: int | str) -> int | str:
    """A version's number, even if it came as a string of digits, or else an alias."""
    return int(model) if isinstance(model, str) and re.fullmatch(r"[0-9]{1,18}", model) else model


def digest_of(model: bytes) -> str:
    return f"sha256:{hashlib.sha256(model).hexdigest()}"


@dataclass(frozen=True)
class Record:
    """One version, without its bytes."""

    game: str
    version: int
    digest: str
    name: str | None  # a label, taken from the card
    size: int  # bytes
    created_at: str  # ISO 8601, in UTC
    card: dict[str, Any]  # what the pusher says
    grade: Grade  # what the registry measured


@dataclass(frozen=True)
class Listing:
    aliases: dict[str, int]
    versions: list[Record]  # newest first


@dataclass(frozen=True)
class Switch:
    alias: str
    version: int
    previous: int | None


@dataclass(frozen=True)
class Pointers:
    """What every alias and version stands for: all that a worker needs to notice a change."""

    registry_id: str
    aliases: dict[tuple[str, str], int]  # (game, alias) → version
    digests: dict[tuple[str, int], str]  # (game, version) → digest
