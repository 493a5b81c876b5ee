"""Keeps a match's finished games in a file, so that it can go on where it stopped."""

import hashlib
import json
from pathlib import Path
from typing import Any

from bestmove.files import writing
from bestmove.matches.play import GameRecord


class MatchCheckpoint:
    """It is named after all that decides the games, so only the same match finds it again."""

    def __init__(self, game_id: str, *deciding: object) -> None:
        fingerprint = hashlib.sha256(json.dumps(deciding).encode()).hexdigest()[:12]
        self.path = Path(f"{game_id}-match-{fingerprint}.checkpoint")
        saved = json.loads(self.path.read_bytes()) if self.path.exists() else {"games": []}
        self.games: list[GameRecord[Any]] = [GameRecord(*each) for each in saved["games"]]

    def add(self, played: GameRecord[Any]) -> None:
        """A crash on the way leaves the file as it was."""
        self.games.append(played)
        with writing(self.path, replace=True) as file:
            file.write(json.dumps({"format": 1, "games": self.games}).encode())
