"""The base class for other people's games. docs/own-games.md is its guide."""

import re
from abc import abstractmethod
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from random import Random
from statistics import fmean

import numpy as np

from bestmove.errors import InvalidState, quote
from bestmove.games.game import Game
from bestmove.games.interface.encoding import Floats
from bestmove.games.interface.looks import Mark
from bestmove.games.interface.notation import Marks
from bestmove.games.interface.rules import DRAW, LONGEST_GAME, A, S
from bestmove.games.interface.settings import SMALL_TUNING, Budget, Exam, Questions, Tuning
from bestmove.games.reading.boards import read_board, unpack
from bestmove.games.reading.marks import by_glyphs

SMALL_POSITIONS, SMALL_PLIES = 10_000, 100  # the most in a game that is solved whole
SAMPLE_GAMES = 20


class TwoPlayerGame(Game[S, A]):
    """Two players who take turns, see everything, and leave nothing to chance.

    Set `id`, `title`, `players`, `cells`, `glyphs` and `opening`. Write `actions`, `apply`,
    `outcome`, `turn`, `board` and `set_up`. All else has a default that is made from those.
    """

    budget = Budget(default=3_000, max=100_000)

    @abstractmethod
    def turn(self, state: S) -> str:
        """Whose turn it is, or would be if the game were not over."""

    @abstractmethod
    def set_up(self, board: Sequence[Mark], player: str) -> S:
        """The state with these marks on `cells` and this side to move, or `InvalidState`."""

    def player(self, state: S) -> str | None:
        return None if self.outcome(state) else self.turn(state)

    def reward(self, state: S) -> int:
        if (outcome := self.outcome(state)) in (None, DRAW):
            return 0
        return -1 if outcome == self.turn(state) else 1

    def encode(self, states: Sequence[S]) -> Floats:
        """A plane of cells for each mark, and one that is all 1 when the second player is to move.

        Marks that are the players' names come first, as the mover's and then the opponent's.
        """
        turns = [self.turn(state) for state in states]
        planes = [
            [*map(self._planes[turn].get, self.board(state))]
            for state, turn in zip(states, turns, strict=True)
        ]
        rows = np.zeros((len(states), len(self.glyphs) + 1, len(self.cells)), np.float32)
        if states:
            rows[:, :-1] = np.array(planes)[:, None] == np.arange(len(self.glyphs))[:, None]
            rows[:, -1] = np.array([turn != self.players[0] for turn in turns])[:, None]
        return rows.reshape(len(states), rows.shape[1] * rows.shape[2])

    def write(self, state: S) -> str:
        return f"{''.join(map(self.glyphs.__getitem__, self.board(state)))} {self.turn(state)}"

    def read(self, sent: object, player: str | None = None, marks: Marks | None = None) -> S:
        """Read a board in any layout. Text may end with the mover's name, as in `write`."""
        sides = {side.lower(): side for side in self.players}
        try:
            board, named = self._read_board(sent, marks)
        except InvalidState as error:
            raise InvalidState(f"{error} The opening is {self.write(self.opening)!r}.") from None
        claims = [claim.strip().lower() for claim in (player, named) if claim is not None]
        for claim in claims:
            if claim not in sides:
                players = " or ".join(self.players)
                raise InvalidState(f"The player is {players}, not {quote(claim)}.")
        if len(set(claims)) > 1:
            raise InvalidState("The state says that one side is to move, and `player` the other.")
        return (
            self._set_up_for(board, sides[claims[0]]) if claims else self._set_up_for_either(board)
        )

    def name(self, state: S, action: A) -> str:
        return str(action)

    def path(self, state: S, action: A) -> Mapping[str, int | list[int]]:
        """The cell that the action goes `to`, if it fills one empty cell and changes no other."""
        before, after = self.board(state), self.board(self.apply(state, action))
        changed = [at for at, mark in enumerate(before) if mark != after[at]]
        return {"to": changed[0]} if len(changed) == 1 and not before[changed[0]] else {}

    @cached_property
    def tuning(self) -> Tuning:  # type: ignore[override]
        return SMALL_TUNING if self.small else Tuning()

    @cached_property
    def exam(self) -> Exam:  # type: ignore[override]
        if self.small:  # it can be learned by heart, so its floor is high
            return Exam(Questions.WHOLE_GAME, tolerance=0.03, lead=0.75, slow=True)
        return Exam(Questions.FORWARD, tolerance=None, lead=0.25, slow=True)

    @cached_property
    def features(self) -> int:  # type: ignore[override]
        return int(self.encode([self.opening]).shape[1])

    @cached_property
    def mark_names(self) -> Mapping[str, Mark]:  # type: ignore[override]
        return {"empty" if mark is None else str(mark).lower(): mark for mark in self.glyphs}

    @cached_property
    def length(self) -> int:  # type: ignore[override]
        def plies(rng: Random) -> int:
            state, count = self.opening, 0
            while count < LONGEST_GAME and (actions := self.actions(state)):
                state, count = (
                    self.apply(state, actions[int(rng.random() * len(actions))]),
                    count + 1,
                )
            return count

        return max(1, round(fmean(map(plies, map(Random, range(SAMPLE_GAMES)))) / 2))

    @cached_property
    def small(self) -> bool:  # type: ignore[override]
        """Whether every position can be listed. A game in which one can repeat is not small."""
        seen, layer = set[S](), {self.opening}
        for _ in range(SMALL_PLIES):
            following = set[S]()
            for state in layer:
                following.update(self.apply(state, action) for action in self.actions(state))
                if len(seen) > SMALL_POSITIONS or len(following) > SMALL_POSITIONS:
                    return False
            seen |= (layer := following)
        return not layer

    @cached_property
    def _planes(self) -> dict[str, dict[Mark, int]]:
        """For each side to move, the plane of each mark."""
        marks, named = list(self.glyphs), set(self.players) <= self.glyphs.keys()
        orders = (
            [*sides, *marks] if named else marks for sides in (self.players, self.players[::-1])
        )
        return {
            side: {mark: at for at, mark in enumerate(dict.fromkeys(order))}
            for side, order in zip(self.players, orders, strict=True)
        }

    def _read_board(self, sent: object, marks: Marks | None) -> tuple[list[Mark], str | None]:
        """The board, and the last word if that is a player's name and no cell."""
        sent, reader = unpack(sent), by_glyphs(self)
        *before, last = sent.rsplit(None, 1) if isinstance(sent, str) and sent.strip() else [""]
        player = last if last in self.players else ""
        if isinstance(sent, str) and not re.search(r"[^\s/;|,]", sent.removesuffix(player)):
            raise InvalidState("This has only separators, and no cell.")
        if before and last.lower() in map(str.lower, self.players):
            try:
                return read_board(self, before[0], marks, reader, spaces=False), last
            except InvalidState:
                if len(last) > 1:
                    raise
        return read_board(self, sent, marks, reader), None

    def _set_up_for(self, board: list[Mark], player: str) -> S:
        if self.turn(state := self.set_up(board, player)) != player:
            raise InvalidState(f"On this board it is {self.turn(state)}'s turn, not {player}'s.")
        return state

    def _set_up_for_either(self, board: list[Mark]) -> S:
        if board == self.board(self.opening):
            return self.opening
        possible = []
        for player in self.players:
            with suppress(InvalidState):
                possible.append(self._set_up_for(board, player))
        if len(possible) > 1:
            raise InvalidState("Whose turn is it? Send `player`, or end the text with its name.")
        return possible[0] if possible else self._set_up_for(board, self.players[0])
