"""The search beside the release before it, and beside Stockfish, in the same run."""

import csv
import re
from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import count, islice
from random import Random
from statistics import fmean, median
from typing import Any

from benchmarks.page import Row
from benchmarks.page import count as count_of
from benchmarks.results.matches import tally
from benchmarks.results.release import RELEASE, released_answer, timed_answer
from bestmove import best_move, find_game, load_network
from bestmove.games.game import AnyGame
from bestmove.grading.exams import questions
from bestmove.matches.play import PlayedMove, Player, play_game
from bestmove.matches.uci import Engine, thinking
from tests.positions import CHECKERS, CHESS, SOLITAIRE, shared_lines

POSITIONS, GAMES, MOVETIME = 40, 100, 100
SEARCHES = {RELEASE: released_answer, "now": timed_answer}
Search = Callable[..., dict[str, Any]]


def speed() -> Iterator[Row]:
    for game in (CHESS, CHECKERS, SOLITAIRE):
        if game.players:
            states = [game.write(each.state) for each in questions(game)[:POSITIONS]]
        else:
            states = [row["state"] for row in _careless()[:POSITIONS]]
        runs = [[search(game.id, state, []) for search in SEARCHES.values()] for state in states]
        old, new = (_rate([run[side] for run in runs]) for side in (0, 1))
        row = {"game": f"`{game.id}`", "default budget": f"{game.budget.default:,}"}
        row["median ms a move"] = f"{1000 * median(run[1]['seconds'] for run in runs):.0f}"
        row |= {"positions a CPU-second": f"{new:,.0f}", f"ratio to {RELEASE}": f"{new / old:.0f}"}
        if game is CHESS:
            row["ratio to Stockfish"] = f"{new / _stockfish_rate(states):.2f}"
        yield row


def _rate(answers: list[dict[str, Any]]) -> float:
    return sum(each["nodes"] for each in answers) / sum(each["seconds"] for each in answers)


def _stockfish_rate(states: list[str]) -> float:
    engine, answers = Engine("stockfish", {}), []
    for state in states:
        *_, last = engine.think(state, [], f"nodes {CHESS.budget.default}")[1]
        nodes, milliseconds = map(int, re.search(r"nodes (\d+).* time (\d+)", last).groups())
        answers.append({"nodes": nodes, "seconds": milliseconds / 1000})
    return _rate(answers)


def against_release(game_id: str) -> Iterator[Row]:
    game, seconds = find_game(game_id), {name: [] for name in SEARCHES}
    new, old = (_player(game, SEARCHES[name], seconds[name]) for name in ("now", RELEASE))
    row = _match(game, new, old, RELEASE)
    yield row | {"our share of its CPU time": f"{sum(seconds['now']) / sum(seconds[RELEASE]):.2f}"}


def against_stockfish() -> Iterator[Row]:
    network = load_network(CHESS)
    stockfish = thinking(CHESS, Engine("stockfish", {"UCI_Elo": "2300"}), MOVETIME)

    def ours(state: Any, history: Any, seed: int) -> str:
        return best_move(network, state, movetime=MOVETIME, seed=seed).line[0]

    yield _match(CHESS, ours, stockfish, "Stockfish at `UCI_Elo` 2300")


def _player(game: AnyGame, search: Search, seconds: list[float]) -> Player[Any, Any]:
    def choose(state: Any, history: Any, seed: int) -> Any:
        if len(actions := game.actions(state)) == 1:
            return PlayedMove(actions[0])
        answer = search(game.id, game.write(game.opening), history, seed=seed)
        seconds.append(answer["seconds"])
        return PlayedMove(answer["line"][0])

    return choose


def _match(game: AnyGame, ours: Player[Any, Any], theirs: Player[Any, Any], rival: str) -> Row:
    scores = []
    for number in range(GAMES):
        scores.append(play_game(game, (ours, theirs), 0, number).score)
        print(f"After game {number + 1}: {fmean(scores):.1%}", flush=True)
    return {"against": rival, "score": f"{fmean(scores):.1%}", **tally(scores)}


def careless() -> Iterator[Row]:
    for name, search in SEARCHES.items():
        answers = [search(SOLITAIRE.id, row["state"], []) for row in _careless()]
        truths = ["win" if row["solvable"] == "1" else "loss" for row in _careless()]
        proofs = list(zip((each["proven"] for each in answers), truths, strict=True))
        endings = (
            SOLITAIRE.replay(SOLITAIRE.read(row["state"]), answer["line"])
            for row, answer in zip(_careless(), answers, strict=True)
        )
        yield {
            "search": name,
            "proven": count_of([proof == truth for proof, truth in proofs]),
            "wrong proofs": str(sum(proof not in (None, truth) for proof, truth in proofs)),
            "median ms": f"{1000 * median(each['seconds'] for each in answers):.0f}",
            "slowest, ms": f"{1000 * max(each['seconds'] for each in answers):,.0f}",
            "mean pegs left by `line`": f"{fmean(each.bit_count() for each in endings):.2f}",
        }


@cache
def _careless() -> list[dict[str, str]]:
    return list(csv.DictReader(shared_lines("solitaire-careless.csv")))


def mates_in_three() -> Iterator[Row]:
    states = list(islice(_mates_in_three(), 100))
    for name, search in SEARCHES.items():
        answers = list(map(partial(search, CHESS.id, history=[]), states))
        found = [each["proven"] == "win" and len(each["line"]) <= 5 for each in answers]
        yield {"search": name, "mates in three proven": count_of(found)}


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
