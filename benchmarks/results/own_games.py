"""A game from outside the project, from its rules to a move, with every default."""

import os
import subprocess
import sys
from collections.abc import Iterator
from tempfile import TemporaryDirectory
from time import monotonic
from unittest.mock import patch

from benchmarks.page import Row
from benchmarks.results.commands import bestmove
from tests.processes import ROOT

UNTRAINED = "--rounds=1", "--games=1", "--learning-rate=1e-9", "--no-grade", "--out=untrained.onnx"


def connect_four() -> Iterator[Row]:
    with TemporaryDirectory() as home, patch.dict(os.environ, PYTHONPATH=home):
        install = [sys.executable, "-m", "pip", "install", "--quiet", "--target", home]
        subprocess.run([*install, ROOT / "examples/connect-four"], check=True)
        bestmove(home, "train", "connect-four", *UNTRAINED)
        verdict = bestmove(home, "evaluate", "connect-four", "untrained.onnx", "--against=active")
        row = _to_a_move(home, "connect-four")
        match = bestmove(home, "match", "connect-four", "active", "untrained.onnx", "--budget=300")
    row["against an untrained network"] = f"{match['score']:.1%}"
    yield row | {"which passes the gate": "yes" if verdict["gate"]["passed"] else "no"}


def _to_a_move(home: str, game: str) -> Row:
    started = monotonic()
    grade = bestmove(home, "train", game, "--out=model.onnx")["grade"]
    bestmove(home, "models", "push", game, "model.onnx", "--activate")
    assert bestmove(home, "move", game, "start")["model"]["version"] == 1
    seconds = f"{monotonic() - started:.0f}"
    return {
        "game": f"`{game}`",
        "seconds to a move": seconds,
        "exam, alone": f"{grade['alone']:.1%}",
    }
