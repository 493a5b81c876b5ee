"""Runs `bestmove train` as a child process, at a lower priority than serving moves."""

import os
import subprocess
import sys
from collections import deque
from pathlib import Path

import orjson

from bestmove.errors import BestmoveError
from bestmove_registry.coordination.runs import Curve, RunRecord
from bestmove_registry.grader import child_environment
from bestmove_training.plans import flag

NICENESS = 10


class TrainingFailed(BestmoveError):
    code = "internal_error"


class Training:
    """A training process. If its worker is killed, the broken pipe ends it at its next round."""

    def __init__(self, run: RunRecord, parent: bytes | None, folder: Path) -> None:
        self.model_file, self.round, self.curve = folder / "model.onnx", 0, Curve()
        settings = {"method": run.method, "seed": run.seed} | run.hyperparameters
        if parent:
            settings["from"] = "parent.onnx"
            (folder / "parent.onnx").write_bytes(parent)
        command = [sys.executable, "-P", "-m", "bestmove_cli", "train", run.game]
        command += [_word(*each) for each in settings.items()]
        command += [f"--out={self.model_file}", "--progress=json", "--no-grade"]
        self._child = subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            env=child_environment(),
            cwd=folder,
        )
        ours = os.getpriority(os.PRIO_PROCESS, 0)
        os.setpriority(os.PRIO_PROCESS, self._child.pid, max(ours, NICENESS))

    def follow(self) -> None:
        """Keep `round` and `curve` up to date until it ends. Raises unless it leaves a model."""
        said = deque[str](maxlen=20)
        with self._child as child:
            for line in child.stderr or ():
                if line.startswith(b'{"round"') and line.endswith(b"\n"):
                    progress = orjson.loads(line)
                    self.round = progress["round"]
                    if progress["point"]:
                        self.curve = [*self.curve, progress["point"]]
                else:
                    said.append(line.decode(errors="replace").strip())
        # One that misses its goal exits with 1. Its model is kept, for the gate to judge.
        if child.returncode >= 0 and self.model_file.exists():
            return
        folder = self.model_file.parent.name  # skip errors about its temporary files
        cause = next((x for x in said if x.startswith("Error: ") and folder not in x), "")
        error = TrainingFailed(
            cause.removeprefix("Error: ")
            or f"Training ended with status {child.returncode}. The service's log has more."
        )
        error.add_note("\n".join(said))
        raise error

    def kill(self) -> None:
        self._child.kill()


def _word(name: str, value: object) -> str:
    if isinstance(value, bool):
        return flag(name if value else f"no_{name}")
    return f"{flag(name)}={','.join(map(str, value)) if isinstance(value, list) else value}"
