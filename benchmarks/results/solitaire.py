"""How well English solitaire is played. Every proof and every line is checked."""

import random
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from statistics import fmean, median, quantiles
from time import process_time
from typing import Any, NamedTuple

import numpy as np

from benchmarks.page import Row, count, draw_bars
from benchmarks.results.players import model_of, trained, untrained
from benchmarks.results.solitaire_training import PLAIN
from bestmove import best_move, load_network
from bestmove.games.solitaire.boards import BOARDS
from bestmove.games.solitaire.rules import Solitaire
from bestmove.grading.exams import questions
from bestmove.grading.grades import play_out
from bestmove.network.runtime import Network
from bestmove.search.answer import Answer
from bestmove_training.solitaire.arrays import BoardArrays
from bestmove_training.solitaire.solver import Solvable

GAME = Solitaire(BOARDS[0])
PEGS = BoardArrays(GAME)
EXAM = [question.state for question in questions(GAME)]
IN_GAME, SET_UP = EXAM[:1000], EXAM[1000:2000]
FRESH = 5000


class Attempt(NamedTuple):
    proven: bool
    wrong_proofs: int
    nodes: int
    milliseconds: float


@cache
def solver() -> Solvable:
    return Solvable(PEGS)


@cache
def players() -> dict[str, Network[Any, Any]]:
    return {
        "starter": load_network(GAME),
        "`td`, defaults": Network(GAME, model_of(trained(GAME, "td", 0))),
        "plain one-step": Network(GAME, model_of(trained(GAME, "td", 0, **PLAIN))),
        "untrained": untrained(GAME, 192, 192, 192),
    }


def alone() -> Iterator[Row]:
    rng = random.Random(0)
    firsts = [GAME.apply(GAME.opening, action) for action in GAME.actions(GAME.opening)]
    shuffled = [GAME.opening] * 400
    for _ in range(4):
        shuffled = [GAME.apply(state, rng.choice(GAME.actions(state))) for state in shuffled]
    shares = {
        "first moves solved": {"published": 1 / 4},
        "after four random": {"published": 13 / 400},
    }
    for name, network in players().items():
        ending = play_out(network)
        first, after, in_game, set_up = (
            [ending(state) in GAME.solutions for state in states]
            for states in (firsts, shuffled, IN_GAME, SET_UP)
        )
        yield {
            "network": name,
            "first moves": count(first),
            "after four random moves": count(after),
            "`in-game`": f"{fmean(in_game):.1%}",
            "`set-up`": f"{fmean(set_up):.1%}",
        }
        for panel, marks in zip(shares.values(), (first, after), strict=True):
            panel[name.replace("`", "")] = fmean(marks)
    yield {"network": "published", "first moves": "1 of 4", "after four random moves": "13 of 400"}
    yield {
        "network": "perfect play",
        "first moves": count(solver().labels(np.array(firsts, np.uint64)).tolist()),
        "after four random moves": count(solver().labels(np.array(shuffled, np.uint64)).tolist()),
    }
    draw_bars("alone.png", shares)


def with_search() -> Iterator[Row]:
    starter, solvable = partial(search, players()["starter"]), IN_GAME + SET_UP
    yield _summary("starter", "exam", starter, solvable)
    yield _summary("starter", "classic puzzles", starter, list(GAME.puzzles.values()))
    yield _summary("starter", "fresh", starter, _fresh())
    for name, network in list(players().items())[1:]:
        yield _summary(name, "exam", partial(search, network), solvable[::20])


def search(network: Network[Any, Any], state: int) -> Attempt:
    started = process_time()
    answer = best_move(network, state)
    took = 1000 * (process_time() - started)
    return Attempt(answer.proven is not None, _wrong_proofs(state, answer), answer.nodes, took)


def _wrong_proofs(state: int, answer: Answer[int]) -> int:
    proven = [choice for choice in answer.ranking if choice.proven]
    wins = solver().labels(np.array([GAME.apply(state, each.action) for each in proven], np.uint64))
    return sum(
        GAME.replay(state, choice.line) not in GAME.solutions if choice.proven == "win" else win
        for choice, win in zip(proven, wins.tolist(), strict=True)
    )


def _fresh() -> list[int]:
    """A position can come up in a game exactly when its complement can be solved."""
    boards, rng = solver().boards, np.random.default_rng(0)
    parts = np.array_split(boards ^ (1 << len(GAME.cells)) - 1, 20)
    boards = boards[np.concatenate([solver().labels(part) for part in parts])]
    assert len(boards) == 1_679_072
    boards = boards[~PEGS.held_out(boards) & ~PEGS.stuck(boards)]
    return list(PEGS.mirror(rng.choice(boards, FRESH, replace=False), rng).tolist())


def _summary(name: str, kind: str, solve: Callable[[int], Attempt], states: Sequence[int]) -> Row:
    proven, wrong, nodes, milliseconds = zip(*map(solve, states), strict=True)
    return {
        "player": name,
        "positions": kind,
        "proven": count(proven),
        "wrong proofs": str(sum(wrong)),
        "median positions": f"{median(nodes):,.0f}",
        "median ms": f"{median(milliseconds):.2f}",
        "p99 ms": f"{quantiles(milliseconds, n=100, method='inclusive')[-1]:,.1f}",
    }
