"""How far reviews of chess games agree with Stockfish's judgement of the same moves."""

import json
import math
from collections.abc import Iterator
from itertools import count, islice
from random import Random
from statistics import fmean
from time import process_time

from benchmarks.page import Row
from bestmove import load_network
from bestmove.games.reading.moves import play_through
from bestmove.games.reading.records import GameRecord
from bestmove.matches.uci import LOGIT_PER_CENTIPAWN, Engine
from bestmove.search.review import review
from bestmove.search.review.judgements import LOSSES
from tests.positions import CHESS
from tests.processes import ROOT

GAMES, NODES, LONGEST, HIGHEST = 24, 120_000, 160, 1000
KEPT = ROOT / "build/reviewed-games.jsonl"  # Stockfish's weakened play is random, and slow to judge


def agreement() -> Iterator[Row]:
    network, found, confirmed, turned, plies, seconds = load_network(CHESS), [], [], [], 0, 0.0
    for moves, losses in judged_games():
        started = process_time()
        judged = review(network, play_through(CHESS, CHESS.opening, GameRecord(moves)))
        plies, seconds = plies + len(moves), seconds + process_time() - started
        for move, loss in zip(judged.moves, losses, strict=True):
            blamed = move.judgement in ("mistake", "blunder")
            found += [blamed] if loss >= LOSSES["blunder"] else []
            confirmed += [loss >= LOSSES["inaccuracy"]] if blamed else []
        own = range(len(moves) % 2, len(moves), 2)  # the loser's
        turned.append(judged.turning_point in sorted(own, key=losses.__getitem__)[-3:])
    yield {
        "its blunders that we call a mistake or a blunder": _share(found),
        "those of ours that it calls at least an inaccuracy": _share(confirmed),
        "`turning_point` among the loser's three costliest": _share(turned),
        "seconds for 80 plies": f"{80 * seconds / plies:.1f}",
    }


def _share(marks: list[bool]) -> str:
    return f"{fmean(marks):.0%} of {len(marks)}"


def judged_games() -> list[tuple[list[str], list[float]]]:
    """Each game's moves, and the value that Stockfish finds each to lose."""
    KEPT.parent.mkdir(exist_ok=True)
    KEPT.touch()
    for moves in islice(_mating_games(), max(0, GAMES - len(KEPT.read_text().splitlines()))):
        line = json.dumps([moves, _losses(moves)])
        with KEPT.open("a") as file:
            print(line, file=file)
    return [tuple(json.loads(line)) for line in KEPT.read_text().splitlines()]


def _mating_games() -> Iterator[list[str]]:
    engines = [Engine("stockfish", {"Skill Level": str(level)}) for level in range(6)]
    for seed in count():
        sides, state, moves = Random(seed).choices(engines, k=2), CHESS.opening, []
        while not CHESS.outcome(state) and len(moves) < LONGEST:
            move, _ = sides[len(moves) % 2].think(CHESS.write(CHESS.opening), moves, "depth 7")
            state, moves = CHESS.apply(state, move), [*moves, move]
        if CHESS.reward(state):
            yield moves


def _losses(moves: list[str]) -> list[float]:
    """As Lichess has them: the fall in the mover's value from one position to the next."""
    engine, values, state = Engine("stockfish", {}), [], CHESS.opening
    for move in moves:
        [[best]] = engine.analyse([(CHESS.write(state), f"nodes {NODES}")])
        lead = max(-HIGHEST, min(best.centipawns, HIGHEST))
        values.append(math.tanh(LOGIT_PER_CENTIPAWN * lead / 2))
        state = CHESS.apply(state, move)
    mated = -math.tanh(LOGIT_PER_CENTIPAWN * HIGHEST / 2)
    return [before + after for before, after in zip(values, [*values[1:], mated], strict=True)]
