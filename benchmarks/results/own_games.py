"""Games from outside the project, trained with every default, against OpenSpiel's own MCTS."""

import csv
import json
import os
import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from multiprocessing import get_context
from pathlib import Path
from random import Random
from statistics import fmean
from tempfile import TemporaryDirectory
from time import monotonic, process_time
from typing import Any
from unittest.mock import patch

import pyspiel

from benchmarks.page import Row
from benchmarks.results.commands import bestmove
from benchmarks.results.matches import tally
from bestmove import best_move, find_game
from bestmove.network.runtime import Network
from tests.positions import shared_lines
from tests.processes import ROOT

GAMES, OPENING_PLIES = 60, 2
EXAMPLE = "connect-four"
SPIELS = {
    "hex": "hex(board_size=7)",
    "othello": "othello",
    "breakthrough": "breakthrough(rows=6,columns=6)",
    "mancala": "mancala",
    EXAMPLE: "connect_four",  # for the opponent alone: we play by the example's rules, in Python
}


def against_mcts() -> Iterator[Row]:
    with (
        TemporaryDirectory() as home,
        patch.dict(os.environ, BESTMOVE_BOARDS=home, PYTHONPATH=home),
    ):
        install = [sys.executable, "-m", "pip", "install", "--quiet", "--target", home]
        subprocess.run([*install, ROOT / "examples/connect-four"], check=True)
        sys.path.append(home)
        for game in SPIELS.keys() - {EXAMPLE}:
            Path(home, f"{game}.toml").write_text(f"openspiel = {json.dumps(SPIELS[game])}")
        for game in SPIELS:
            yield _measure(home, game)


def _measure(home: str, game: str) -> Row:
    started, model = monotonic(), Path(home, f"{game}.onnx")
    bestmove(home, "train", game, f"--out={model}", "--no-grade")
    row = {"game": f"`{game}`", "training, s": f"{monotonic() - started:.0f}"}
    pushed = bestmove(home, "models", "push", game, model, "--activate")
    grade = pushed["grade"]
    row["exam alone, and its floor"] = f"{grade['alone']:.0%}, {grade['floor']:.0%}"
    with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:
        scores, *seconds = zip(*pool.map(partial(_play, game, model), range(GAMES)), strict=True)
        row["ms a move: ours, MCTS"] = ", ".join(f"{1000 * fmean(each):.0f}" for each in seconds)
        row |= tally(scores)
        if game == EXAMPLE:
            solved = csv.DictReader(shared_lines("connect-four.csv"))
            row["keeps the result"] = f"{fmean(pool.map(partial(_keeps, model), solved)):.1%}"
    return row


@cache
def _network(game: str, model: Path) -> Any:
    return Network(find_game(game), model.read_bytes())


def _play(game_id: str, model: Path, number: int) -> tuple[float, float, float]:
    """Our score, and each side's CPU seconds a move. MCTS gets as long as our moves have taken."""
    network, spiel = _network(game_id, model), pyspiel.load_game(SPIELS[game_id])
    game, rng = network.game, Random(number // 2)
    state, theirs, side = game.opening, spiel.new_initial_state(), game.players[number % 2]
    seconds: tuple[list[float], list[float]] = [], []
    while not (outcome := game.outcome(state)):
        started = process_time()
        if len(theirs.history()) < OPENING_PLIES:
            action = rng.choice(game.actions(state))
        elif game.player(state) == side:
            action = best_move(network, state).action
            seconds[0].append(process_time() - started)
        else:
            action = _mcts(spiel, number, fmean(seconds[0] or [0.1])).step(theirs)
            seconds[1].append(process_time() - started)
        state = game.apply(state, action)
        theirs.apply_action(action)
    return {side: 1, "draw": 0.5}.get(outcome, 0), *map(fmean, seconds)


def _mcts(spiel: Any, seed: int, seconds: float) -> Any:
    return pyspiel.MCTSBot(
        spiel,
        pyspiel.RandomRolloutEvaluator(1, seed),
        uct_c=2**0.5,
        max_simulations=10**8,
        max_memory_mb=1000,
        solve=True,
        seed=seed,
        verbose=False,
        max_wall_clock_time=seconds,
    )


def _keeps(model: Path, solved: dict[str, str]) -> bool:
    game = (network := _network(EXAMPLE, model)).game
    state = game.replay(game.opening, list(solved["moves"]))
    return game.name(state, best_move(network, state).action) in solved["keeps"]
