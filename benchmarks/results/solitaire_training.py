"""How soon English solitaire is learned from nothing."""

import json
import os
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.page import PLOTS, Row, count, spread
from benchmarks.results.players import SEEDS, trained
from bestmove import find_game, load_network
from bestmove.grading.grades import play_out
from bestmove_training.plots import draw_curves

GAME = find_game("solitaire")
PLAIN: dict[str, Any] = {
    "hidden": (10,),
    "rounds": 300,
    "optimiser": "adam",
    "learning_rate": 0.01,
    "batch_size": 32,
    "symmetry": False,
    "openings": 16,
    "opening_beam": 1,
    "games": 0,
    "noise": 0,
    "softness": 0,
    "exploration": 0.1,
    "trace": 0,
}


def command(seed: int, tuning: dict[str, Any]) -> dict[str, Any]:
    """The card of one whole `bestmove train`, with its grade, its cost and its first moves."""
    with TemporaryDirectory() as folder:
        config, out = Path(folder, "run.toml"), Path(folder, "run.onnx")
        config.write_text("".join(f"{key} = {json.dumps(each)}\n" for key, each in tuning.items()))
        words = ["train", GAME.id, "--seed", str(seed), "--config", config, "--out", out, "--json"]
        before = sum(os.times()[2:4])
        run = subprocess.run(
            [Path(sys.executable).with_name("bestmove"), *words], capture_output=True, check=False
        )
        seconds, ending = sum(os.times()[2:4]) - before, play_out(load_network(GAME, out))
        card: dict[str, Any] = json.loads(out.with_suffix(".json").read_text())
    starts = [GAME.apply(GAME.opening, action) for action in GAME.actions(GAME.opening)]
    solved = all(GAME.outcome(ending(start)) == "solved" for start in starts)
    return card | {"grade": json.loads(run.stdout)["grade"], "seconds": seconds, "solved": solved}


def learning() -> Iterator[Row]:
    curves = {}
    for name, tuning in {"`td`, defaults": {}, "plain one-step": PLAIN}.items():
        cards = [command(seed, tuning) for seed in SEEDS]
        searches = (trained(GAME, "td", seed, "first-solution", **tuning) for seed in SEEDS)
        firsts = [run.progress for run in searches if run.reached]
        row = {
            "learner": name,
            "solves all four first moves": count([card["solved"] for card in cards]),
            "training, CPU-s": spread([card["training"]["cpu_seconds"] for card in cards], ".1f"),
            "whole command, CPU-s": spread([card["seconds"] for card in cards], ".0f"),
            "exam, alone": spread([card["grade"]["alone"] for card in cards], ".1%"),
            "finds a solution": f"{len(firsts)} of {len(SEEDS)}",
        }
        if firsts:
            row["episodes to it"] = spread([each.episodes for each in firsts], ",.0f")
            row["CPU-s to it"] = spread([each.seconds for each in firsts], ".1f")
        yield row
        curves[name.replace("`", "")] = cards[0]["curve"]
    draw_curves("English solitaire, seed 0", curves).savefig(PLOTS / "learning.png")
