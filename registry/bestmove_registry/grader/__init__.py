"""Has a child process check and grade a model, which may take any time or memory, or crash."""

import json
import os
import signal
import subprocess
import sys

from bestmove.errors import InvalidModel
from bestmove.games.interface import AnyGame
from bestmove.grading.grades import Grade
from bestmove_registry.errors import Overloaded

CPU_SECONDS = 20  # and not seconds on the clock, so that a busy machine makes no model invalid
MEMORY_MIB = 1024
WALL_SECONDS = 600  # a backstop, which says nothing about the model
CRASHES = (signal.SIGSEGV, signal.SIGABRT, signal.SIGFPE, signal.SIGBUS, signal.SIGILL)


def examine(game: AnyGame, model: bytes) -> Grade:
    """The model's grade. `InvalidModel` if it is to blame for having none, else `Overloaded`."""
    child = _run(game, model)
    if -child.returncode == signal.SIGTERM:
        # systemd sends it to every process of a service, and a stop must finish what has started.
        child = _run(game, model)

    if child.returncode == 0:
        result = json.loads(child.stdout)
        if "refusal" in result:
            raise InvalidModel(result["refusal"])
        grade: Grade = result["grade"]
        return grade
    if -child.returncode == signal.SIGXCPU:
        raise InvalidModel(
            f"The model is too slow: its exam took more than {CPU_SECONDS} CPU-seconds. "
            "Use a smaller network."
        )
    if -child.returncode in CRASHES:
        raise InvalidModel(
            f"The model crashed ONNX Runtime ({signal.Signals(-child.returncode).name}). It is "
            f"malformed, or needs more than {MEMORY_MIB} MiB of memory."
        )
    raise _interrupted(f"Exit status {child.returncode}: {child.stderr[-2000:]!r}")


def child_environment() -> dict[str, str]:
    """Our settings hold secrets. NumPy's pool would take memory for each of the host's cores."""
    environ = {name: text for name, text in os.environ.items() if not name.startswith("BESTMOVE_")}
    return environ | {"OPENBLAS_NUM_THREADS": "1"}


def _run(game: AnyGame, model: bytes) -> subprocess.CompletedProcess[bytes]:
    command = [sys.executable, "-P", "-m", "bestmove_registry.grader.process"]
    try:
        return subprocess.run(
            [*command, game.id, str(CPU_SECONDS), str(MEMORY_MIB)],
            input=model,
            capture_output=True,
            env=child_environment(),
            timeout=WALL_SECONDS,
            check=False,
        )
    except (subprocess.TimeoutExpired, OSError) as error:
        raise _interrupted(str(error)) from error


def _interrupted(cause: str) -> Overloaded:
    error = Overloaded("The exam was cut short, through no fault of the model. Try again.")
    error.add_note(cause)
    return error
