"""What comes of `bestmove train GAME --from`, with the defaults."""

import json
import os
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.page import Row, count, spread
from benchmarks.results.players import SEEDS
from bestmove.games.built_in import GAMES

RUNS = 5


def bestmove(home: str, *words: object) -> Any:
    command = [Path(sys.executable).with_name("bestmove"), *map(str, words), "--json"]
    ours = {name: text for name, text in os.environ.items() if not name.startswith("BESTMOVE_")}
    env = ours | {"BESTMOVE_HOME": home, "BESTMOVE_BOARDS": home}
    return json.loads(
        subprocess.run(command, check=False, cwd=home, env=env, capture_output=True).stdout
    )


def from_the_starter() -> Iterator[Row]:
    for game in GAMES:
        results, seconds = [], []
        for seed in SEEDS if game.id == "solitaire" else [0]:
            with TemporaryDirectory() as home:
                started = sum(os.times()[2:4])
                results.append(
                    bestmove(home, "train", game.id, "--from=active", f"--seed={seed}", "--push")
                )
                seconds.append(sum(os.times()[2:4]) - started)
        yield {
            "game": f"`{game.id}`",
            "passes the gate": count([each["gate"]["passed"] for each in results]),
            "score": spread([each["grade"]["score"] for each in results], ".1%"),
            "CPU-s": spread(seconds, ".0f"),
        }


def in_a_row() -> Iterator[Row]:
    with TemporaryDirectory() as home:
        grades = [bestmove(home, "train", "solitaire", "--out=0.onnx")["grade"]]
        for run in range(RUNS):
            files = f"--from={run}.onnx", f"--out={run + 1}.onnx"
            grades.append(bestmove(home, "train", "solitaire", *files)["grade"])
    yield {str(run): f"{each['alone']:.1%}" for run, each in enumerate(grades)}
