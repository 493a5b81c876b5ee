"""Grades models and plays their matches in child processes, since a model may hang or crash."""

import json
import os
import signal
import subprocess
import sys
from collections import deque
from collections.abc import Generator, Sequence
from contextlib import ExitStack, suppress
from itertools import cycle
from typing import Any

from bestmove.cores import allowed_cores
from bestmove.errors import InvalidModel
from bestmove.games.catalogue import BOARDS_SETTING, boards_folder
from bestmove.games.game import AnyGame
from bestmove.grading.grades import Grade
from bestmove.matches.contest import is_over
from bestmove_registry.errors import Conflict, Overloaded

CPU_SECONDS = 20  # for an exam; CPU time, so that a busy machine makes no model invalid
MATCH_CPU_SECONDS = 170  # over all its processes; it then ends with the games that it has
PLAIN_PYTHON_CPU_SECONDS = 400  # for an exam, where the rules take most of them
PLAIN_PYTHON_MATCH_CPU_SECONDS = 1200
MEMORY_MIB = 1024
WALL_SECONDS = 600  # for a process's next result: a backstop, which says nothing about the model
MOST_PROCESSES = 4  # for a match. A container may see many more cores than it has memory for
CRASHES = (signal.SIGSEGV, signal.SIGABRT, signal.SIGFPE, signal.SIGBUS, signal.SIGILL)
RESULT = b"bestmove's result: "  # marks the result lines, since a game's package may print too


def examine(game: AnyGame, model: bytes, exam: str | None = None) -> Grade:
    """Grade a model. Raises `InvalidModel` if the model is at fault, and else `Overloaded`.

    `exam` is the one that a registry keeps, for a game that is not built in.
    """
    grade: Grade = _ask(game, "grade", {"exam": exam}, model)
    return grade


def make_exam(game: AnyGame) -> str:
    """Generate a game's exam in a child process, since it would hold the GIL for seconds."""
    return str(_ask(game, "exam", {}))


def play(
    game: AnyGame, models: Sequence[bytes], played: Sequence[float] = ()
) -> Generator[list[float]]:
    """The first model's scores in the gate's match, a pair at a time, after those `played`.

    Several processes share the pairs. They are taken in order, so the result is the same with any.
    """
    scores, size = list(played), min(MOST_PROCESSES, allowed_cores())
    limit = PLAIN_PYTHON_MATCH_CPU_SECONDS if game.exam.slow else MATCH_CPU_SECONDS
    with ExitStack() as stack:
        children = [stack.enter_context(_Child(game, "match", 2 * limit)) for _ in range(size)]
        for place, child in enumerate(children):
            child.send({"first": len(scores) // 2 + place, "step": size}, *models)
        spent = dict.fromkeys(children, 0.0)
        for child in cycle(children):
            if is_over(scores) or sum(spent.values()) > limit:
                return
            pair, spent[child] = child.receive()
            scores += pair
            yield pair


def _ask(game: AnyGame, job: str, details: dict[str, object], *models: bytes) -> Any:
    def once() -> Any:
        limit = PLAIN_PYTHON_CPU_SECONDS if game.exam.slow else CPU_SECONDS
        with _Child(game, job, limit) as child:
            child.send(details, *models)
            return child.receive()

    try:
        return once()
    except _Terminated:  # systemd's SIGTERM reaches children too; retry, to finish the request
        return once()


class _Terminated(Overloaded):
    pass


class _Child:
    """A child that runs `process.py`, and is killed when its `with` block ends."""

    def __init__(self, game: AnyGame, job: str, cpu_seconds: int) -> None:
        self._game, self._job, self._cpu_seconds = game, job, cpu_seconds
        self._said = deque[bytes](maxlen=20)  # its other output
        limits = cpu_seconds, MEMORY_MIB, WALL_SECONDS, os.getpid()
        command = [sys.executable, "-P", "-m", "bestmove_registry.grader.process", job, game.id]
        try:
            self._process = subprocess.Popen(
                [*command, *map(str, limits)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                env=child_environment(),
            )
        except OSError as error:
            raise self._interrupted(Overloaded, str(error)) from error

    def __enter__(self) -> "_Child":
        return self

    def __exit__(self, *error: object) -> None:
        self._process.kill()
        self._process.__exit__(None, None, None)

    def send(self, details: dict[str, object], *models: bytes) -> None:
        assert self._process.stdin
        heading = json.dumps(details | {"sizes": list(map(len, models))}).encode()
        with suppress(BrokenPipeError), self._process.stdin as pipe:  # `receive` then says why
            pipe.writelines([heading, b"\n", *models])

    def receive(self) -> Any:
        for line in self._process.stdout or ():
            if line.startswith(RESULT):
                return self._read(json.loads(line.removeprefix(RESULT)))
            self._said.append(line[:1000])
        ended_by = -self._process.wait()
        if ended_by == signal.SIGXCPU:
            raise InvalidModel(
                f"The model is too slow: its {self._task} took more than {self._cpu_seconds} "
                "CPU-seconds. Use a smaller network."
            )
        if ended_by in CRASHES:
            raise InvalidModel(
                f"The model crashed ONNX Runtime ({signal.Signals(ended_by).name}). It is "
                f"malformed, or needs more than {MEMORY_MIB} MiB of memory."
            )
        cause = f"Exit status {-ended_by}: {b''.join(self._said)[-2000:]!r}"
        raise self._interrupted(_Terminated if ended_by == signal.SIGTERM else Overloaded, cause)

    def _read(self, message: dict[str, Any]) -> Any:
        if message["rules"] != self._game.fingerprint:
            raise Conflict(
                f"The rules of {self._game.id} have changed on disk since this process read them. "
                "Restart the service."
            )
        if "refusal" in message:
            raise InvalidModel(message["refusal"])
        return message["result"]

    @property
    def _task(self) -> str:
        return "match" if self._job == "match" else "exam"

    def _interrupted(self, kind: type[Overloaded], cause: str) -> Overloaded:
        error = kind(f"The {self._task} was cut short, through no fault of the model. Try again.")
        error.add_note(cause)
        return error


def child_environment() -> dict[str, str]:
    """A child's environment, without our settings, which hold secrets.

    It allows one BLAS thread, since NumPy's pool would take memory for each of the host's cores.
    """
    environ = {name: text for name, text in os.environ.items() if not name.startswith("BESTMOVE_")}
    boards = {BOARDS_SETTING: str(folder)} if (folder := boards_folder()) else {}
    return environ | boards | {"OPENBLAS_NUM_THREADS": "1"}
