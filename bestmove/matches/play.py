"""Games between two players, in pairs that share an opening."""

from collections.abc import Callable, Sequence
from random import Random
from typing import Generic, NamedTuple, TypeAlias

from bestmove.games.game import Game
from bestmove.games.interface.rules import DRAW, LONGEST_GAME, A, S
from bestmove.games.interface.settings import Tuning
from bestmove.matches.openings import openings
from bestmove.network.runtime import Evaluator
from bestmove.search import best_move, default_budget

# Adjudication ends a game once both players have agreed for so many plies that it is won, or drawn.
WON_PLIES = 4
DRAWN_VALUE, DRAWN_PLIES = 0.1, 16


class PlayedMove(NamedTuple, Generic[A]):
    action: A
    value: float | None = None  # for the mover, from -1 to 1, where the player gives one


Player: TypeAlias = Callable[[S, Sequence[A], int], PlayedMove[A]]
"""Picks a move, given an open position, the actions that led there, and a seed."""


class PlayedGame(NamedTuple, Generic[A]):
    actions: list[A]
    score: float  # for the first of the two players, whichever side it had: 1, 0.5 or 0


def searching(evaluator: Evaluator[S, A], budget: int | None = None) -> Player[S, A]:
    def choose(state: S, history: Sequence[A], seed: int) -> PlayedMove[A]:
        only, *others = evaluator.game.actions(state)
        if not others:
            return PlayedMove(only)
        chosen = best_move(evaluator, state, budget=budget, seed=seed).chosen
        assert chosen
        return PlayedMove(chosen.action, chosen.value)

    return choose


def match_budget(network: Evaluator[S, A]) -> int:
    """The budget for a move in a match: a share of the model's own, so that slowness costs."""
    return round(network.game.budget.match_share * default_budget(network))


def at_random(game: Game[S, A]) -> Player[S, A]:
    def choose(state: S, history: Sequence[A], seed: int) -> PlayedMove[A]:
        return PlayedMove(Random(f"{seed}:{game.key(state)}").choice(game.actions(state)))

    return choose


def play_game(
    game: Game[S, A],
    players: Sequence[Player[S, A]],
    seed: int,
    number: int,
    *,
    adjudicate: bool = False,
) -> PlayedGame[A]:
    """One game of a match. Games 0 and 1 share an opening and swap sides, and so on."""
    pair, swapped = divmod(number, 2)
    ours, players_seed = game.players[swapped], Random(f"{seed}:{pair}").getrandbits(62)
    state, actions = game.opening, list(openings(game, seed)[pair])
    for action in actions:
        state = game.apply(state, action)
    # each player's evaluations, from the first player's side
    values: tuple[list[float], list[float]] = [], []
    while not (outcome := game.outcome(state)) and len(actions) < LONGEST_GAME:
        turn = int(game.player(state) != ours)
        action, value = players[turn](state, actions, players_seed)
        actions.append(action)
        state = game.apply(state, action)
        if value is not None:
            values[turn].append(-value if turn else value)
        late = len(actions) > 2 * game.length
        score = _agreed(values, game.tuning, late) if adjudicate else None
        if score is not None and not game.outcome(state):
            return PlayedGame(actions, score)
    return PlayedGame(actions, {ours: 1, DRAW: 0.5, None: 0.5}.get(outcome, 0))


def _agreed(values: Sequence[list[float]], tuning: Tuning, late: bool) -> float | None:
    """The adjudicated score, if both players' values agree. A draw needs the game to be `late`."""

    def always(plies: int, holds: Callable[[float], bool]) -> bool:
        moves = plies // 2
        return all(len(each) >= moves and all(map(holds, each[-moves:])) for each in values)

    if always(WON_PLIES, lambda value: value >= tuning.decided):
        return 1
    if always(WON_PLIES, lambda value: value <= -tuning.decided):
        return 0
    if late and always(DRAWN_PLIES, lambda value: abs(value) <= DRAWN_VALUE * tuning.steepness):
        return 0.5
    return None
