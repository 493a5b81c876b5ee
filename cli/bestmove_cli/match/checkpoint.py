"""Keeps a match's finished games in a file, so that it can go on where it stopped."""

import hashlib
import json
from pathlib import Path
from typing import Any

import click

from bestmove import search
from bestmove.files import writing
from bestmove.matches.play import PlayedGame

EARLIER_DEFAULTS = (
    0,
    3_000,
    6_000,
    10_000,
    100_000,
    150_000,
)  # the default budgets under earlier revisions of the search


class MatchCheckpoint:
    """A match's finished games, in a file named by a hash of everything that decides them."""

    def __init__(self, game_id: str, *deciding: object) -> None:
        self.path = _path(game_id, *deciding, search.REVISION)
        saved = json.loads(self.path.read_bytes()) if self.path.exists() else {"games": []}
        self.games: list[PlayedGame[Any]] = [PlayedGame(*each) for each in saved["games"]]

    def add(self, played: PlayedGame[Any]) -> None:
        """Add a game and rewrite the file atomically, so that a crash cannot corrupt it."""
        self.games.append(played)
        with writing(self.path, replace=True) as file:
            file.write(json.dumps({"format": 1, "games": self.games}).encode())


def refuse_other_searches(game_id: str, players: object, budget: int | None, seed: int) -> None:
    """Refuse a match that an earlier search revision began, since their games cannot be mixed."""
    for revision in range(1, search.REVISION):
        for each in [budget] if budget is not None else EARLIER_DEFAULTS:
            if (path := _path(game_id, players, each, seed, revision)).exists():
                raise click.ClickException(
                    f"{path} holds this match as search {revision} began it, and this release has "
                    f"search {search.REVISION}. Finish it with that release, or delete the file."
                )


def _path(game_id: str, *deciding: object) -> Path:
    fingerprint = hashlib.sha256(json.dumps(deciding).encode()).hexdigest()[:12]
    return Path(f"{game_id}-match-{fingerprint}.checkpoint")
