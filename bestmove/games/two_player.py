"""The base class for other people's games. docs/own-games.md is its guide."""

import re
from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import chain, islice
from math import log2
from typing import Any

import numpy as np

from bestmove.errors import InvalidGame, InvalidState, quote
from bestmove.games.game import Game
from bestmove.games.interface.encoding import Floats
from bestmove.games.interface.looks import Mark
from bestmove.games.interface.notation import Marks
from bestmove.games.interface.rules import DRAW, A, S
from bestmove.games.interface.settings import SMALL_TUNING, Budget, Exam, Questions, Tuning
from bestmove.games.position import Position, PythonPosition
from bestmove.games.reading.boards import read_board, unpack
from bestmove.games.reading.marks import by_glyphs
from bestmove.games.sampling import count_lines, measure_shape, random_game

SMALL_POSITIONS, SMALL_PLIES = 10_000, 100  # the most in a game that is solved whole
MOVE_MICROSECONDS = 100_000  # what the default budget is meant to take
LARGEST_BUDGET, LARGEST_MOVES = 100_000, 25  # a budget may be the first, or so many defaults
MAX_SYMMETRIES = 16
MATCH_SHARE = 0.05
LARGE_TUNING = Tuning(lines=1, reductions=True, futility_margin=0.2, onnx_budget=3000)
# Microseconds for a position in the search, and for each line of the rules that it runs.
SEARCH_COST, LINE_COST, TIMED_STATES = 2.5, 0.035, 60


class TwoPlayerGame(Game[S, A]):
    """Two players who see everything, and leave nothing to chance.

    Set `id`, `title`, `players`, `cells`, `glyphs` and `opening`. Write `actions`, `apply`,
    `outcome`, `turn`, `board` and `set_up`. All else has a default that is made from those.
    """

    # Each maps a cell's row and column to those of its image, in a position that plays the same.
    symmetries: Sequence[Callable[[int, int], tuple[int, int]]] = ()

    def __init_subclass__(cls, **options: Any) -> None:
        """An author gives the `budget` as a plain number."""
        super().__init_subclass__(**options)
        if isinstance(default := vars(cls).get("budget"), int):
            cls.budget = _budget(default)  # type: ignore[assignment, method-assign]

    @abstractmethod
    def turn(self, state: S) -> str:
        """Whose turn it is, or would be if the game were not over."""

    @abstractmethod
    def set_up(self, board: Sequence[Mark], player: str) -> S:
        """The state with these marks on `cells` and this side to move, or `InvalidState`."""

    def player(self, state: S) -> str | None:
        return None if self.outcome(state) else self.turn(state)

    def reward(self, state: S) -> int:
        return -self._result(state, self.turn(state))

    def reward_for(self, state: S, after: S) -> int:
        return self._result(after, self.turn(state))

    def keeps_turn(self, state: S, after: S) -> bool:
        return self.turn(state) == self.turn(after)

    def random_endgame(self, rng: "np.random.Generator") -> S:
        """A position from anywhere in a random game, since self-play alone keeps to few kinds."""
        state = self.opening
        for chance in rng.random(rng.integers(1 + int(measure_shape(self).plies))).tolist():
            if not (actions := self.actions(state)):
                break
            state = self.apply(state, actions[int(chance * len(actions))])
        return state

    def searchable(self, state: S) -> Position:
        planes = self._planes if self.binary else None
        return PythonPosition(self, state, planes, board_is_state=self._inherits("write"))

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
    def budget(self) -> Any:  # type: ignore[override]
        steps = round(2 * log2(MOVE_MICROSECONDS / self.pace))  # so that few changes move it
        return _budget(int(float(f"{2 ** (max(steps, 16) / 2):.2g}")))

    @cached_property
    def pace(self) -> float:  # type: ignore[override]
        """An estimate from the lines that the rules run, so that every machine agrees on it."""
        played = list(chain.from_iterable(random_game(self, seed) for seed in range(3)))
        sample = list(islice(played, 0, None, 1 + len(played) // TIMED_STATES))

        def visit() -> None:
            for at, (state, actions) in enumerate(sample):
                after = self.apply(state, actions[at % len(actions)])
                self.outcome(after), self.turn(after), self.board(after)
                if at % 3 == 0:  # most positions are leaves
                    self.actions(after)
                if not (self.binary and self._inherits("write")):
                    self.encode([after]), self.key(after)

        visit()  # which fills any caches of the game's own
        return SEARCH_COST + LINE_COST * count_lines(visit) / len(sample)

    @cached_property
    def tuning(self) -> Tuning:  # type: ignore[override]
        return SMALL_TUNING if self.small else LARGE_TUNING

    @cached_property
    def binary(self) -> bool:  # type: ignore[override]
        return self._inherits("encode")

    @cached_property
    def cell_symmetries(self) -> list[tuple[int, ...]]:
        """All that `symmetries` give, one after another, as permutations of the cells."""
        indices = {(cell.row, cell.column): at for at, cell in enumerate(self.cells)}
        found = [tuple(indices.values())]
        for known in found:
            for symmetry in self.symmetries:
                images = [indices.get(symmetry(*self.cells[at][1:]), -1) for at in known]
                if sorted(images) != list(found[0]):
                    raise InvalidGame("Each of `symmetries` must map the cells onto the cells.")
                if tuple(images) not in found:
                    found.append(tuple(images))
            if len(found) > MAX_SYMMETRIES:
                raise InvalidGame(f"`symmetries` may give up to {MAX_SYMMETRIES} images in all.")
        return found if len(found) > 1 else []

    @cached_property
    def row_symmetries(self) -> list[tuple[int, ...]]:  # type: ignore[override]
        """A row is taken for planes of cells, and then any inputs that no symmetry moves."""
        size = len(self.cells)
        planar = self.features - self.features % size if size else 0
        return [
            tuple(
                at - at % size + cells[at % size] if at < planar else at
                for at in range(self.features)
            )
            for cells in self.cell_symmetries
        ]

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
        return max(1, round(measure_shape(self).plies / 2))

    @cached_property
    def small(self) -> bool:  # type: ignore[override]
        """Whether every position can be listed. A game in which one can repeat is not small."""
        seen, layer = set[object](), {self.position(self.opening): self.opening}
        for _ in range(SMALL_PLIES):
            following: dict[object, S] = {}
            for state in layer.values():
                children = (self.apply(state, action) for action in self.actions(state))
                following |= {self.position(child): child for child in children}
                if len(seen) > SMALL_POSITIONS or len(following) > SMALL_POSITIONS:
                    return False
            seen.update(layer := following)
        return not layer

    def _result(self, state: S, player: str) -> int:
        if (outcome := self.outcome(state)) in (None, DRAW):
            return 0
        return 1 if outcome == player else -1

    def _inherits(self, method: str) -> bool:
        return getattr(type(self), method) is getattr(TwoPlayerGame, method)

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


def _budget(default: int) -> Budget:
    return Budget(default, max(LARGEST_BUDGET, LARGEST_MOVES * default), MATCH_SHARE)
