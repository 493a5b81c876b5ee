"""How fast the search is, beside Stockfish in the same run, and what it proves."""

import csv
import re
from collections.abc import Iterator
from functools import cache
from itertools import count, islice
from random import Random
from statistics import fmean, median
from time import process_time
from typing import Any

from benchmarks.page import Row
from benchmarks.page import count as count_of
from bestmove import best_move, load_network
from bestmove.games.game import AnyGame
from bestmove.grading.exams import questions
from bestmove.matches.uci import Engine
from bestmove.search.answer import Answer
from tests.positions import CHECKERS, CHESS, SOLITAIRE, shared_lines

POSITIONS = 40


def speed() -> Iterator[Row]:
    for game in (CHESS, CHECKERS, SOLITAIRE):
        if game.players:
            states = [game.write(each.state) for each in questions(game)[:POSITIONS]]
        else:
            states = [row["state"] for row in _careless()[:POSITIONS]]
        answers, seconds = _timed(game, states)
        rate = sum(each.nodes for each in answers) / sum(seconds)
        row = {"game": f"`{game.id}`", "default budget": f"{game.budget.default:,}"}
        row["median ms a move"] = f"{1000 * median(seconds):.0f}"
        row["positions a CPU-second"] = f"{rate:,.0f}"
        if game is CHESS:
            row["ratio to Stockfish"] = f"{rate / _stockfish_rate(states):.2f}"
        yield row


def _timed(game: AnyGame, states: list[str]) -> tuple[list[Answer[Any]], list[float]]:
    """The starter's answer to each position, and the CPU seconds that it took."""
    network, answers, seconds = load_network(game), [], []
    best_move(network, game.opening, budget=100)  # fills the game's tables
    for state in map(game.read, states):
        started = process_time()
        answers.append(best_move(network, state))
        seconds.append(process_time() - started)
    return answers, seconds


def _stockfish_rate(states: list[str]) -> float:
    engine, nodes, milliseconds = Engine("stockfish", {}), 0, 0
    for state in states:
        *_, last = engine.think(state, [], f"nodes {CHESS.budget.default}")[1]
        found = re.search(r"nodes (\d+).* time (\d+)", last)
        nodes, milliseconds = nodes + int(found[1]), milliseconds + int(found[2])
    return 1000 * nodes / milliseconds


def careless() -> Iterator[Row]:
    states = [row["state"] for row in _careless()]
    answers, seconds = _timed(SOLITAIRE, states)
    truths = ["win" if row["solvable"] == "1" else "loss" for row in _careless()]
    proofs = list(zip((each.proven for each in answers), truths, strict=True))
    endings = (
        SOLITAIRE.replay(SOLITAIRE.read(state), answer.line)
        for state, answer in zip(states, answers, strict=True)
    )
    yield {
        "proven": count_of([proof == truth for proof, truth in proofs]),
        "wrong proofs": str(sum(proof not in (None, truth) for proof, truth in proofs)),
        "median ms": f"{1000 * median(seconds):.0f}",
        "slowest, ms": f"{1000 * max(seconds):,.0f}",
        "mean pegs left by `line`": f"{fmean(each.bit_count() for each in endings):.2f}",
    }


@cache
def _careless() -> list[dict[str, str]]:
    return list(csv.DictReader(shared_lines("solitaire-careless.csv")))


def mates_in_three() -> Iterator[Row]:
    answers, _ = _timed(CHESS, list(islice(_mates_in_three(), 100)))
    found = [each.proven == "win" and len(each.line) <= 5 for each in answers]
    yield {"mates in three proven": count_of(found)}


def _mates_in_three() -> Iterator[str]:
    """From each of Stockfish's quick games with random slips, the first that it reports."""
    engine = Engine("stockfish", {"Hash": "1"})
    for seed in count():
        rng, state = Random(seed), CHESS.opening
        while actions := CHESS.actions(state):
            action, said = engine.think(fen := CHESS.write(state), [], "depth 6")
            if any(" score mate 3 " in line for line in said[-1:]):
                yield fen
                break
            state = CHESS.apply(state, rng.choice(actions) if rng.random() < 0.15 else action)
