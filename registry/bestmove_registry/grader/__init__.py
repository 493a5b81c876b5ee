"""Has a child process check and grade a model, which may take any time or memory, or crash."""

import json
import os
import signal
import subprocess
import sys
from typing import Any

from bestmove.errors import InvalidModel
from bestmove.games.catalogue import BOARDS_SETTING, boards_folder
from bestmove.games.interface import AnyGame
from bestmove.grading.grades import Grade
from bestmove_registry.errors import Conflict, Overloaded

CPU_SECONDS = 20  # and not seconds on the clock, so that a busy machine makes no model invalid
MATCH_CPU_SECONDS = 60  # more, in a game whose grade takes a match
PLAIN_PYTHON_CPU_SECONDS = 400  # in all, where the rules take most of them
MEMORY_MIB = 1024
WALL_SECONDS = 600  # a backstop, which says nothing about the model
CRASHES = (signal.SIGSEGV, signal.SIGABRT, signal.SIGFPE, signal.SIGBUS, signal.SIGILL)


def examine(game: AnyGame, model: bytes, exam: str | None = None) -> Grade:
    """The model's grade. `InvalidModel` if it is to blame for having none, else `Overloaded`.

    `exam` is the one that a registry keeps, for a game that is not built in.
    """
    grade: Grade = _ask(game, "grade", json.dumps(exam).encode() + b"\n" + model)
    return grade


def make_exam(game: AnyGame) -> str:
    """It takes seconds in plain Python, for which no worker should hold the interpreter's lock."""
    return str(_ask(game, "exam", b""))


def _ask(game: AnyGame, job: str, sent: bytes) -> Any:
    child = _run(game, job, sent)
    if -child.returncode == signal.SIGTERM:
        # systemd sends it to every process of a service, and a stop must finish what has started.
        child = _run(game, job, sent)

    if child.returncode == 0:
        result = json.loads(child.stdout.splitlines()[-1])  # a game's package may print
        if result.get("rules") != game.fingerprint:
            raise Conflict(
                f"The rules of {game.id} have changed on disk since this process read them. "
                "Restart the service."
            )
        if "refusal" in result:
            raise InvalidModel(result["refusal"])
        return result[job]
    if -child.returncode == signal.SIGXCPU:
        raise InvalidModel(
            f"The model is too slow: its exam took more than {_cpu_seconds(game)} CPU-seconds. "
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
    boards = {BOARDS_SETTING: str(folder)} if (folder := boards_folder()) else {}
    return environ | boards | {"OPENBLAS_NUM_THREADS": "1"}


def _cpu_seconds(game: AnyGame) -> int:
    if game.players and not game.built_in:
        return PLAIN_PYTHON_CPU_SECONDS
    return CPU_SECONDS + MATCH_CPU_SECONDS * bool(game.players and not game.small)


def _run(game: AnyGame, job: str, sent: bytes) -> subprocess.CompletedProcess[bytes]:
    command = [sys.executable, "-P", "-m", "bestmove_registry.grader.process"]
    try:
        return subprocess.run(
            [*command, job, game.id, str(_cpu_seconds(game)), str(MEMORY_MIB), str(os.getpid())],
            input=sent,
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
