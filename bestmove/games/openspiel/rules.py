"""A `TwoPlayerGame` whose rules are OpenSpiel's."""

import re
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from random import Random
from typing import Any

import numpy as np

from bestmove.errors import InvalidState, quote
from bestmove.games.interface.encoding import Floats
from bestmove.games.interface.looks import Mark
from bestmove.games.interface.notation import Marks
from bestmove.games.interface.rules import DRAW, LONGEST_GAME
from bestmove.games.interface.text import plain
from bestmove.games.openspiel.boards import Step, find_board
from bestmove.games.openspiel.observations import InputLayout, Observer, fit_orders, fit_thermometer
from bestmove.games.openspiel.position import SpielPosition
from bestmove.games.openspiel.symmetries import find_symmetries
from bestmove.games.reading.turns import check_turn
from bestmove.games.sampling import measure_shape
from bestmove.games.two_player import TwoPlayerGame

START = "start"
WRITTEN = re.compile(rf"{START}(?:[\s,]+[0-9]{{1,9}}){{0,{LONGEST_GAME}}}")
SAMPLE_PLIES = 3000
VARIED = 0.8  # a game is large if this share of the sampled positions differ
# Microseconds for a position in the search, for each of its inputs, and for each action in it.
SEARCH_COST, INPUT_COST, ACTION_COST = 1.4, 0.003, 0.02
# How many times longer than that these take.
SLOW_RULES = {"checkers": 1.6, "lines_of_action": 4, "mnk": 12, "othello": 2.3, "pentago": 1.4}


@dataclass(frozen=True, slots=True)
class SpielState:
    """OpenSpiel's state, which is never changed. Two are equal if their `identity` is."""

    identity: Hashable
    spiel: Any = field(compare=False)
    history: tuple[int, ...] = field(compare=False)
    mover: int = field(compare=False)  # at the end, the side that did not make the last move


class SpielGame(TwoPlayerGame[SpielState, int]):
    players = ("first", "second")
    names_have_commas = True
    binary = True

    def __init__(self, game_id: str, title: str, spiel: Any) -> None:
        self.id, self.title, self._observe = game_id, title, Observer(spiel)
        self._name = spiel.get_type().short_name
        start = spiel.new_initial_state()
        self._first = start.current_player()
        # The rules may remember more than an observation shows, so a state is its history. But a
        # game that has few observations, and repeats none, is solved whole by those.
        self._by_history = True
        self.opening = self.wrap(start, (), self._first)
        sample = list(islice(self._sample(), SAMPLE_PLIES))
        seen = np.array([self._observe(x.spiel, x.mover).copy() for x, _ in sample])
        changes = np.array([self._mean_change(sample, player) for player in (0, 1)])
        self._layout = InputLayout(
            fit_orders(spiel.observation_tensor_shape(), changes),
            *fit_thermometer(seen, np.array([len(x.history) for x, _ in sample])),
        )
        if len({each.tobytes() for each in seen}) > VARIED * len(seen):
            self.small = False  # with no need to list its positions, which may take seconds
        self._by_history = not self.small
        facts = [(x.history[-1:], self.actions(x), self.outcome(after)) for x, after in sample]
        inputs = np.packbits([self._inputs(state) for state, _ in sample])
        self._description = repr(facts).encode() + inputs.tobytes()
        self.opening = self.wrap(start, (), self._first)

        steps = [self._step(*pair) for pair in sample]
        self._board = find_board(self._name, spiel.observation_tensor_shape(), steps, self.players)
        self.cells = self._board.cells if self._board else ()
        self.glyphs = self._board.glyphs if self._board else {}

    def wrap(self, spiel: Any, history: tuple[int, ...], mover: int) -> SpielState:
        state = SpielState(history, spiel, history, mover)
        return (
            state if self._by_history else SpielState(self.position(state), spiel, history, mover)
        )

    def actions(self, state: SpielState) -> list[int]:
        return [] if len(state.history) >= LONGEST_GAME else sorted(state.spiel.legal_actions())

    def apply(self, state: SpielState, action: int) -> SpielState:
        after = state.spiel.child(action)
        mover = after.current_player()
        return self.wrap(after, (*state.history, action), 1 - state.mover if mover < 0 else mover)

    def outcome(self, state: SpielState) -> str | None:
        if not (state.spiel.is_terminal() or len(state.history) >= LONGEST_GAME):
            return None
        returns = state.spiel.returns()
        lead = returns[self._first] - returns[1 - self._first]
        return self.players[0 if lead > 0 else 1] if lead else DRAW

    def turn(self, state: SpielState) -> str:
        return self.players[0 if state.mover == self._first else 1]

    def position(self, state: SpielState) -> Hashable:
        return np.packbits(self._inputs(state)).tobytes(), self.outcome(state)

    def encode(self, states: Sequence[SpielState]) -> Floats:
        size = len(self._inputs(self.opening))
        return np.array(list(map(self._inputs, states)), np.float32).reshape(-1, size)

    def searchable(self, state: SpielState) -> SpielPosition:
        return SpielPosition(self, state, self._observe.observation, self._layout)

    @cached_property
    def pace(self) -> float:  # type: ignore[override]
        usual = (
            SEARCH_COST + INPUT_COST * self.features + ACTION_COST * measure_shape(self).branching
        )
        return usual * SLOW_RULES.get(self._name, 1)

    @cached_property
    def row_symmetries(self) -> list[tuple[int, ...]]:  # type: ignore[override]
        """It takes seconds to find them, and only a large game's training needs them."""
        return find_symmetries(self, self._board.places) if self._board and not self.small else []

    def describe_rules(self) -> Iterator[bytes]:
        yield self._description

    def board(self, state: SpielState) -> list[Mark]:
        return self._board.read(self._observe(state.spiel, self._first)) if self._board else []

    def picture(self, state: SpielState) -> str:
        return str(state.spiel)

    def path(self, state: SpielState, action: int) -> Mapping[str, int | list[int]]:
        """The one cell that the action fills, or the cells that it moves one piece between."""
        before, after = self.board(state), self.board(self.apply(state, action))
        changed = [at for at, mark in enumerate(before) if mark != after[at]]
        left = [at for at in changed if not after[at]]
        filled = [at for at in changed if after[at] and (left or not before[at])]
        sources = [at for at in left if filled and before[at] == after[filled[0]]]
        if len(filled) != 1:
            return {}
        return {"from": sources[0], "to": filled[0]} if len(sources) == 1 else {"to": filled[0]}

    def name(self, state: SpielState, action: int) -> str:
        return str(state.spiel.action_to_string(action))

    def meanings(self, state: SpielState, typed: str) -> list[int]:
        """The actions with this number, or else this name, in which case may matter."""
        actions = self.actions(state)
        numbered = [each for each in actions if str(each) == typed]
        named = (each for each in actions if self.name(state, each).strip() == typed)
        return numbered or list(named) or super().meanings(state, typed)

    def write(self, state: SpielState) -> str:
        return " ".join([START, *map(str, state.history)])

    def read(
        self, sent: object, player: str | None = None, marks: Marks | None = None
    ) -> SpielState:
        text = plain(sent).strip().lower() if isinstance(sent, str) and marks is None else ""
        if not WRITTEN.fullmatch(text):
            raise _not_a_history(sent)
        spiel, history, mover = self.opening.spiel.clone(), list[int](), self._first
        for action in map(int, re.findall("[0-9]+", text)):
            if action not in spiel.legal_actions():  # OpenSpiel may not check, and crash
                raise InvalidState(f"In this `state`, action {len(history) + 1} is not legal.")
            spiel.apply_action(action)
            history.append(action)
            mover = 1 - mover if spiel.is_terminal() else spiel.current_player()
        state = self.wrap(spiel, tuple(history), mover)
        check_turn(self.turn(state), player)
        return state

    def set_up(self, board: Sequence[Mark], player: str) -> SpielState:
        raise _not_a_history(board)

    def _inputs(self, state: SpielState) -> Any:
        seen, (orders, places, thresholds) = self._observe(state.spiel, state.mover), self._layout
        turned = seen.take(orders[state.mover])
        return np.concatenate([turned > 0, seen[places] >= thresholds, [state.mover == 1]])

    def _sample(self) -> Iterator[tuple[SpielState, SpielState]]:
        """Each state of one random game after another, with the next."""
        rng, state = Random(0), self.opening
        while True:
            actions = self.actions(state)
            yield state, (after := self.apply(state, actions[int(rng.random() * len(actions))]))
            state = self.opening if self.outcome(after) else after

    def _mean_change(self, sample: list[tuple[SpielState, SpielState]], player: int) -> Any:
        """What a move changes in a player's observation. The other's moves count half."""
        total = np.zeros(len(self._observe(self.opening.spiel, player)))
        for state, after in sample:
            weight = 1 if state.mover == player else 0.5
            total += weight * self._observe(after.spiel, player)
            total -= weight * self._observe(state.spiel, player)
        return total / len(sample)

    def _step(self, state: SpielState, after: SpielState) -> Step:
        ends = (self._observe(each.spiel, self._first).copy() for each in (state, after))
        side = self.players.index(self.turn(state))
        return Step(side, self.name(state, after.history[-1]), *ends)


def _not_a_history(sent: object) -> InvalidState:
    return InvalidState(
        f"An OpenSpiel game cannot be set up from a board such as {quote(sent)}. Send `history`, "
        f"or a `state` that a reply wrote, such as {START!r}."
    )
