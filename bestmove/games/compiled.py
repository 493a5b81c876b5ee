"""The rules of a two-player game, for a game that has them as a compiled `Position`."""

from abc import abstractmethod
from collections.abc import Hashable, Sequence
from copy import copy
from functools import cached_property
from typing import Self

import numpy as np

from bestmove.games.game import Game
from bestmove.games.interface.encoding import Floats
from bestmove.games.interface.rules import DRAW
from bestmove.games.position import Position, Status
from bestmove.games.state import State


class CompiledGame(Game[State, str]):
    compiled = True
    claims = True  # whether a draw that a player may claim ends the game

    @abstractmethod
    def searchable(self, state: State) -> Position: ...

    def without_claims(self) -> Self:
        return self._unclaimed if self.claims else self

    @cached_property
    def _unclaimed(self) -> Self:
        twin = copy(self)
        twin.claims, twin.variant = False, "unclaimed"
        return twin

    def actions(self, state: State) -> list[str]:
        position = self.searchable(state)
        return [] if position.standing() >= Status.DRAWN else position.actions()

    def apply(self, state: State, action: str) -> State:
        after: State = self.searchable(state).after(action)
        return after

    def outcome(self, state: State) -> str | None:
        if (status := self.searchable(state).standing()) < Status.DRAWN:
            return None
        return DRAW if status == Status.DRAWN else self.players[1 - state.turn]

    def ending(self, state: State) -> str | None:
        return self.searchable(state).ending() if self.outcome(state) else None

    def reward(self, state: State) -> int:
        return int(self.searchable(state).standing() == Status.LOST)

    def encode(self, states: Sequence[State]) -> Floats:
        size = self.features // 8
        packed = b"".join(self.searchable(state).packed_features(size) for state in states)
        bits = np.unpackbits(np.frombuffer(packed, np.uint8), bitorder="little")
        return bits.reshape(-1, self.features).astype(np.float32)

    def player(self, state: State) -> str | None:
        return None if self.outcome(state) else self.players[state.turn]

    def position(self, state: State) -> Hashable:
        return state.key

    def repeated(self, state: State) -> bool:
        return state.key in state.past

    def without_harmless_past(self, state: State) -> State:
        drawing = self.searchable(state).repetitions - 1
        past = (key if state.past.count(key) >= drawing else 0 for key in state.past)
        return state._replace(past=tuple(past))

    def unsettled(self, state: State) -> bool:
        return self.searchable(state).unsettled()

    def key(self, state: State) -> str:
        return " ".join([self.write(state), *map("{:x}".format, state.past)])
