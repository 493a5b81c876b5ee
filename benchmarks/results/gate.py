"""How often the gate's match is right, what it costs, and what five nights of the workflow give."""

import os
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from time import process_time

import numpy as np
import onnx
from onnx import numpy_helper

from benchmarks.page import Row, count, spread
from benchmarks.results.commands import bestmove
from bestmove import find_game
from bestmove.matches.contest import Result, is_over, play_pair, result_of
from bestmove.matches.play import play_game, searching
from bestmove.matches.statistics import Tally, score_of
from bestmove.network.runtime import Network
from bestmove.search import default_budget
from bestmove.starters import starter

TRUTH_GAMES, TRUTH_SHARE, TRUTH_SEED = 400, 0.1, 999
SIMULATED = 2000
NIGHTS = 5
NONE = (0, 0)
# For each row: the game, the share and the seed of each model's noise, and how many matches.
PAIRINGS = [
    ("checkers", [(0.044, 0), NONE], 20),
    ("checkers", [NONE, (0.027, 0)], 20),
    ("checkers", [(0.003, 0), (0.003, 1)], 20),
    ("chess", [(0.25, 0), NONE], 6),
]


def with_noise(model: bytes, share: float, seed: int) -> bytes:
    """Each weight is off by this share of its matrix's standard deviation."""
    proto, rng = onnx.load_model_from_string(model), np.random.default_rng(seed)
    for tensor in proto.graph.initializer:
        weights = numpy_helper.to_array(tensor)
        if weights.ndim == 2 and weights.dtype == np.float32:
            noisy = weights + share * weights.std() * rng.normal(size=weights.shape)
            tensor.CopyFrom(numpy_helper.from_array(noisy.astype(np.float32), tensor.name))
    return proto.SerializeToString()


def measured() -> Iterator[Row]:
    """A match is the same from either side, so a refusal of one model is a gain for the other."""
    for game_id, noises, matches in PAIRINGS:
        shipped = starter(find_game(game_id)).model
        models = tuple(with_noise(shipped, *noise) for noise in noises)
        with ProcessPoolExecutor() as pool:
            played = list(pool.map(partial(_gate_match, game_id, models), range(matches)))
        results, seconds = zip(*played, strict=True)
        yield {
            "game": f"`{game_id}`",
            "true lead in Elo": true_lead(game_id, models),
            "refused": count([each.worse for each in results]),
            "a `gain`": count([each.better for each in results]),
            "games": spread([each.wins + each.draws + each.losses for each in results], ".0f"),
            "CPU-s": spread(seconds, ".0f"),
        }


def simulated() -> Iterator[Row]:
    """Games are drawn independently, so pairs vary more than real ones, which share an opening."""
    rng = Random(0)
    for draws in (0.05, 0.35):
        for elo in (-100, 0, 40, 100):
            wins = score_of(elo) - draws / 2
            results = [_simulate(rng, (wins, draws, 1 - wins - draws)) for _ in range(SIMULATED)]
            yield {
                "drawn games": f"{draws:.0%}",
                "true lead in Elo": f"{elo:+}",
                "refused": f"{np.mean([each.worse for each in results]):.1%}",
                "a `gain`": f"{np.mean([each.better for each in results]):.1%}",
                "games": spread([each.wins + each.draws + each.losses for each in results], ".0f"),
            }


def nights() -> Iterator[Row]:
    """The nightly workflow's commands, on a registry whose first model has the default training."""
    with TemporaryDirectory() as home:
        bestmove(home, "train", "checkers", "--out=first.onnx", "--push")
        bestmove(home, "models", "activate", "checkers", 2, "--force", "--reason=a weak start")
        first = live = Path(home, "first.onnx").read_bytes()
        for night in range(1, NIGHTS + 1):
            started = sum(os.times()[2:4])
            training = "--from=active", f"--seed={night}", f"--out={night}.onnx", "--no-grade"
            bestmove(home, "train", "checkers", *training)
            release = f"{night}.onnx", "--activate", "--if-gain"
            pushed = bestmove(home, "models", "push", "checkers", *release)
            row = {
                "night": str(night),
                "CPU-s": f"{sum(os.times()[2:4]) - started:.0f}",
                "the gate's Elo": "{elo:+} ({low:+} to {high:+})".format_map(
                    pushed["gate"]["match"]
                ),
                "goes live": "yes" if pushed["switch"] else "no",
            }
            if pushed["switch"]:
                before, live = live, Path(home, f"{night}.onnx").read_bytes()
                row["true lead over the night before"] = true_lead("checkers", (live, before))
            if night == NIGHTS:
                row["the live one's over the first"] = true_lead("checkers", (live, first))
            yield row


def true_lead(game_id: str, models: tuple[bytes, ...]) -> str:
    with ProcessPoolExecutor() as pool:
        games = pool.map(partial(_true_score, game_id, models), range(TRUTH_GAMES), chunksize=20)
        return "{:+.0f} ({:+.0f} to {:+.0f})".format(*Tally(list(games)).rating())


@cache
def _networks(game_id: str, models: tuple[bytes, ...]) -> list[Network]:
    return [Network(find_game(game_id), model) for model in models]


def _gate_match(game_id: str, models: tuple[bytes, ...], seed: int) -> tuple[Result, float]:
    networks, scores, started = _networks(game_id, models), [], process_time()
    while not is_over(scores):
        scores += play_pair(networks, len(scores) // 2, seed)
    return result_of(scores), process_time() - started


def _true_score(game_id: str, models: tuple[bytes, ...], number: int) -> float:
    """Played to its end, with no adjudication."""
    networks = _networks(game_id, models)
    players = [searching(each, int(TRUTH_SHARE * default_budget(each))) for each in networks]
    return play_game(find_game(game_id), players, TRUTH_SEED, number).score


def _simulate(rng: Random, odds: tuple[float, float, float]) -> Result:
    scores: list[float] = []
    while not is_over(scores):
        scores += rng.choices((1, 0.5, 0), odds, k=2)
    return result_of(scores)
