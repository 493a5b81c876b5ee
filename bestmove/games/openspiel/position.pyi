from typing import Any

from bestmove.games.position import Position

class SpielPosition(Position):
    def __init__(self, game: object, state: Any, observation: Any, layout: Any) -> None: ...
